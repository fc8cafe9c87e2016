/* The HTTP client, against a loopback server that gives one canned reply. */
#include "cli/http_client.h"
#include "testing.h"

#include <arpa/inet.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <signal.h>
#include <unistd.h>

#define OK "HTTP/1.1 200 OK\r\n"
#define HELLO OK "Content-Length: 5\r\n\r\nhello"

typedef struct {
    const char *reply;     /* NULL: it says nothing until the client leaves */
    const char *afterword; /* it follows the reply by 1.5 s; or NULL */
    SSL_CTX *tls;
    int socket, port;
    GThread *thread;
    char heard[4096];
} Server;

static void *serve_once(void *context)
{
    Server *server = context;
    BIO *stream = BIO_new_socket(accept(server->socket, NULL, NULL), BIO_CLOSE);
    if (server->tls)
        stream = BIO_push(BIO_new_ssl(server->tls, 0), stream);
    for (int length = 0, got = 1; got > 0; length += got) {
        const char *body = strstr(server->heard, "\r\n\r\n");
        if (server->reply && body && (!strstr(server->heard, "Length") || strchr(body, '}'))) {
            BIO_puts(stream, server->reply);
            break;
        }
        got = BIO_read(stream, server->heard + length, (int)sizeof server->heard - length - 1);
    }
    if (server->afterword) {
        g_usleep(3 * G_USEC_PER_SEC / 2);
        BIO_puts(stream, server->afterword);
    }
    BIO_free_all(stream);
    return NULL;
}

/* Until it is started, the port is ours and refuses connections. */
static void server_bind(Server *server)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    server->socket = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(bind(server->socket, (struct sockaddr *)&address, size), 0);
    getsockname(server->socket, (struct sockaddr *)&address, &size);
    server->port = ntohs(address.sin_port);
}

static void server_start(Server *server)
{
    server_bind(server);
    assert_int_equal(listen(server->socket, 1), 0);
    server->thread = g_thread_new("server", serve_once, server);
}

/* "STATUS BODY", or the error. Ends the server. */
static char *outcome_of(Server *server, HttpRequest request, const char *origin)
{
    g_autofree char *url = g_strdup_printf("%s:%d/path?query=1", origin, server->port);
    g_autoptr(GError) error = NULL;
    int status;
    request.url = url;
    g_autofree char *body = http_request(&request, &status, &error);
    if (server->thread)
        g_thread_join(server->thread);
    close(server->socket);
    return body ? g_strdup_printf("%d %s", status, body) : g_strdup(error->message);
}

static const struct ReplyRow {
    const char *name, *reply, *want;
} reply_rows[] = {
    {"a body with a length", HELLO, "200 hello"},
    {"a body in chunks", OK "Transfer-Encoding: chunked\r\n\r\n2\r\nab\r\n1\r\nc\r\n0\r\n\r\n",
     "200 abc"},
    {"a body up to the close", "HTTP/1.0 200 OK\r\n\r\nrest", "200 rest"},
    {"a refusal has a body too", "HTTP/1.1 409 No\r\nContent-Length: 2\r\n\r\nno", "409 no"},
    {"a redirect is not followed", "HTTP/1.1 302 X\r\nLocation: /b\r\nContent-Length: 0\r\n\r\n",
     "302 "},
    {"a body cut short", OK "Content-Length: 9\r\n\r\nhel", "closed before"},
    {"no reply", "", "closed before"},
    {"not HTTP", "hello there\r\n\r\n", "not HTTP"},
    {"a length over the limit", OK "Content-Length: 17\r\n\r\n12345678901234567", "size limit"},
    {"no length, over the limit", "HTTP/1.0 200 OK\r\n\r\n12345678901234567", "size limit"},
    {"silence", NULL, "timed out"},
};

static void check_reply(void **state)
{
    const struct ReplyRow *row = *state;
    Server server = {.reply = row->reply};
    server_start(&server);
    HttpRequest request = {.timeout = row->reply ? MINUTE : 50, .reply_limit = 16};
    g_autofree char *outcome = outcome_of(&server, request, "http://127.0.0.1");
    assert_contains(outcome, row->want);
}

static void sends_method_headers_and_body(void **state G_GNUC_UNUSED)
{
    Server server = {.reply = HELLO};
    server_start(&server);
    HttpRequest request = {.method = "PATCH", .bearer_token = "secret", .body = "{}"};
    g_autofree char *outcome = outcome_of(&server, request, "http://127.0.0.1");
    assert_string_equal(outcome, "200 hello");
    assert_contains(server.heard, "PATCH /path?query=1 HTTP/1.1\r\nHost: 127.0.0.1:");
    assert_contains(server.heard, "Authorization: Bearer secret\r\n");
    assert_contains(server.heard, "Content-Type: application/json\r\n");
    assert_contains(server.heard, "Content-Length: 2\r\n");
}

static void sends_a_large_body_without_asking(void **state G_GNUC_UNUSED)
{
    Server server = {.reply = HELLO};
    server_start(&server);
    g_autofree char *body = g_strnfill(2 << 20, '}');
    g_free(outcome_of(&server, (HttpRequest){.method = "POST", .body = body}, "http://127.0.0.1"));
    assert_contains(server.heard, "\r\n\r\n}");
    assert_null(strstr(server.heard, "Expect"));
}

static void ignores_a_proxy_in_the_environment(void **state G_GNUC_UNUSED)
{
    Server server = {.reply = HELLO};
    server_start(&server);
    /* A request to a proxy would name the scheme and the host before the path. */
    g_autofree char *proxy = g_strdup_printf("http://127.0.0.1:%d", server.port);
    g_setenv("http_proxy", proxy, TRUE);
    g_unsetenv("no_proxy");
    g_unsetenv("NO_PROXY");
    g_free(outcome_of(&server, (HttpRequest){0}, "http://127.0.0.1"));
    g_unsetenv("http_proxy");
    assert_contains(server.heard, "GET /path");
}

static const struct UnsentRow {
    const char *name, *origin, *token, *want;
} unsent_rows[] = {
    {"a closed port", "http://127.0.0.1", NULL, "cannot connect"},
    {"a closed port with TLS", "https://127.0.0.1", NULL, "cannot connect"},
    {"another scheme", "ftp://127.0.0.1", NULL, "not an http"},
    {"no scheme", "127.0.0.1", NULL, "not an http"},
    {"a line break in the token", "http://127.0.0.1", "a\r\nb: c", "line break"},
};

static void check_unsent(void **state)
{
    const struct UnsentRow *row = *state;
    Server server = {0};
    server_bind(&server);
    HttpRequest request = {.bearer_token = row->token};
    g_autofree char *outcome = outcome_of(&server, request, row->origin);
    assert_contains(outcome, row->want);
}

static bool note_event(const char *id, const char *data, void *context)
{
    g_string_append_printf(context, "%s=%s;", id ? id : "", data ? data : "none");
    return g_strcmp0(data, "stop") != 0;
}

static void streams_events_beyond_the_limit(void **state G_GNUC_UNUSED)
{
    Server server = {.reply = OK "Transfer-Encoding: chunked\r\n\r\n"
                                 "a\r\nid: 1\ndata\r\n"
                                 "b\r\n: one\n\n:hi\n\r\n"
                                 "14\r\n\ndata:a\r\ndata: b\r\n\r\n\r\n"
                                 "7\r\nid: 9\n\n\r\n"
                                 "18\r\ndata: stop\n\ndata: more\n\n\r\n"};
    server_start(&server);
    g_autoptr(GString) events = g_string_new(NULL);
    HttpRequest request = {.on_event = note_event, .context = events, .reply_limit = 32};
    g_autofree char *outcome = outcome_of(&server, request, "http://127.0.0.1");
    assert_string_equal(outcome, "200 ");
    assert_string_equal(events->str, "1=one;=a\nb;9=none;=stop;");
    assert_contains(server.heard, "Accept: text/event-stream");
}

static void times_out_before_a_stream_begins(void **state G_GNUC_UNUSED)
{
    Server server = {0};
    server_start(&server);
    HttpRequest request = {.on_event = note_event, .timeout = 50};
    g_autofree char *outcome = outcome_of(&server, request, "http://127.0.0.1");
    assert_contains(outcome, "timed out");
}

static void a_quiet_stream_outlasts_the_timeout(void **state G_GNUC_UNUSED)
{
    Server server = {.reply = OK "\r\n", .afterword = "data: late\n\n"};
    server_start(&server);
    g_autoptr(GString) events = g_string_new(NULL);
    HttpRequest request = {.on_event = note_event, .context = events, .timeout = SECOND};
    g_autofree char *outcome = outcome_of(&server, request, "http://127.0.0.1");
    assert_string_equal(outcome, "200 ");
    assert_string_equal(events->str, "=late;");
}

/* Makes a certificate for the address, signed by itself, and writes it to the file. */
static SSL_CTX *tls_server_new(const char *address, int file)
{
    EVP_PKEY *key = EVP_EC_gen("P-256");
    X509 *certificate = X509_new();
    X509_NAME *name = X509_get_subject_name(certificate);
    X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, (const unsigned char *)"test", -1, -1, 0);
    X509_set_issuer_name(certificate, name);
    X509_set_version(certificate, X509_VERSION_3);
    X509_gmtime_adj(X509_getm_notBefore(certificate), -3600);
    X509_gmtime_adj(X509_getm_notAfter(certificate), 3600);
    X509_set_pubkey(certificate, key);
    X509_EXTENSION *names = X509V3_EXT_conf_nid(NULL, NULL, NID_subject_alt_name, address);
    X509_add_ext(certificate, names, -1);
    X509_sign(certificate, key, EVP_sha256());
    BIO *out = BIO_new_fd(file, BIO_CLOSE);
    PEM_write_bio_X509(out, certificate);
    SSL_CTX *tls = SSL_CTX_new(TLS_server_method());
    SSL_CTX_use_certificate(tls, certificate);
    SSL_CTX_use_PrivateKey(tls, key);
    BIO_free(out);
    X509_EXTENSION_free(names);
    X509_free(certificate);
    EVP_PKEY_free(key);
    return tls;
}

static const struct TlsRow {
    const char *name, *address;
    enum { UNTRUSTED, BY_REQUEST, BY_ENVIRONMENT } trust;
    const char *want;
} tls_rows[] = {
    {"a trusted certificate", "IP:127.0.0.1", BY_REQUEST, "200 hello"},
    {"a certificate in $SSL_CERT_FILE", "IP:127.0.0.1", BY_ENVIRONMENT, "200 hello"},
    {"an unknown authority", "IP:127.0.0.1", UNTRUSTED, "signed certificate"},
    {"a certificate for another host", "DNS:other.example", BY_REQUEST, "mismatch"},
};

static void check_tls(void **state)
{
    const struct TlsRow *row = *state;
    g_autofree char *path = NULL;
    int file = g_file_open_tmp(NULL, &path, NULL);
    Server server = {.reply = HELLO, .tls = tls_server_new(row->address, file)};
    server_start(&server);
    HttpRequest request = {.ca_file = row->trust == BY_REQUEST ? path : NULL};
    if (row->trust == BY_ENVIRONMENT)
        g_setenv("SSL_CERT_FILE", path, TRUE);
    g_autofree char *outcome = outcome_of(&server, request, "https://127.0.0.1");
    g_unsetenv("SSL_CERT_FILE");
    SSL_CTX_free(server.tls);
    unlink(path);
    assert_contains(outcome, row->want);
}

int main(void)
{
    signal(SIGPIPE, SIG_IGN); /* for the server */
    GArray *tests = tests_new();
    ADD_ROWS(tests, reply_rows, check_reply);
    ADD_ROWS(tests, unsent_rows, check_unsent);
    ADD_ROWS(tests, tls_rows, check_tls);
    ADD_TEST(tests, sends_method_headers_and_body);
    ADD_TEST(tests, streams_events_beyond_the_limit);
    ADD_TEST(tests, times_out_before_a_stream_begins);
    ADD_TEST(tests, a_quiet_stream_outlasts_the_timeout);
    ADD_TEST(tests, sends_a_large_body_without_asking);
    ADD_TEST(tests, ignores_a_proxy_in_the_environment);
    return tests_run(tests);
}
