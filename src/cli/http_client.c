/* http_client.c - requests through libcurl.
 *
 * A Transfer has all the state of one request. Between transfer_begin() and transfer_end() libcurl
 * only calls back, so its multi interface can drive a Transfer as well as easy_perform does. */
#include "cli/http_client.h"

#include "cli/libcurl.h"
#include "server/http/status.h"
#include "server/http/tls.h"

#include <fcntl.h>
#include <limits.h>
#include <openssl/x509v3.h>
#include <string.h>

#define MOST_REQUESTS 10 /* of a chain of redirects, as in Go */
#define NOT_AN_HTTP_URL "not an http:// or https:// URL"

typedef struct {
    const HttpRequest *request;
    CURL *handle;
    struct curl_slist *headers;
    int64_t began; /* by g_get_monotonic_time() */
    GString *body; /* of a stream: the line that has not ended yet */
    GString *event_data;
    char *event_id;
    bool is_stopped; /* on_event wants no more */
    char detail[CURL_ERROR_SIZE];
} Transfer;

/* The host of an http or https URL, or NULL. The caller frees it. */
static char *host_of(const char *url)
{
    g_autofree char *scheme = NULL, *host = NULL;
    bool valid = g_uri_split_network(url, G_URI_FLAGS_NONE, &scheme, &host, NULL, NULL) && *host &&
                 (g_str_equal(scheme, "http") || g_str_equal(scheme, "https"));
    return valid ? g_steal_pointer(&host) : NULL;
}

bool http_url_is_valid(const char *url)
{
    g_autofree char *host = host_of(url);
    return host != NULL;
}

static int status_of(CURL *handle)
{
    long status = 0;
    libcurl.easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
    return (int)status;
}

static const char *text_of(CURL *handle, CURLINFO info)
{
    char *text = NULL;
    libcurl.easy_getinfo(handle, info, &text);
    return text ? text : "";
}

static bool is_streaming(const Transfer *transfer)
{
    return transfer->request->on_event && status_of(transfer->handle) == STATUS_OK;
}

static void dispatch_event(Transfer *transfer)
{
    GString *data = transfer->event_data;
    if (!data->len && !transfer->event_id)
        return;
    const char *text = data->len ? g_string_truncate(data, data->len - 1)->str : NULL;
    if (!transfer->request->on_event(transfer->event_id, text, transfer->request->context))
        transfer->is_stopped = true;
    g_string_truncate(data, 0);
    g_clear_pointer(&transfer->event_id, g_free);
}

static void read_event_line(Transfer *transfer, char *line)
{
    line[strcspn(line, "\r")] = '\0';
    if (!*line) {
        dispatch_event(transfer);
        return;
    }
    char *value = line + strcspn(line, ":");
    if (*value)
        *value++ = '\0';
    value += *value == ' ';
    if (!strcmp(line, "data")) {
        g_string_append_printf(transfer->event_data, "%s\n", value);
    } else if (!strcmp(line, "id")) {
        g_free(transfer->event_id);
        transfer->event_id = g_strdup(value);
    }
}

static void read_event_lines(Transfer *transfer)
{
    GString *text = transfer->body;
    char *line = text->str;
    while (!transfer->is_stopped) {
        char *end = memchr(line, '\n', text->len - (line - text->str));
        if (!end)
            break;
        *end = '\0';
        read_event_line(transfer, line);
        line = end + 1;
    }
    g_string_erase(text, 0, line - text->str);
}

static size_t on_data(char *data, G_GNUC_UNUSED size_t one, size_t length, void *context)
{
    Transfer *transfer = context;
    g_string_append_len(transfer->body, data, (gssize)length);
    if (is_streaming(transfer))
        read_event_lines(transfer);
    size_t limit = transfer->request->reply_limit;
    bool fits =
        transfer->body->len + transfer->event_data->len <= (limit ? limit : HTTP_REPLY_LIMIT);
    return fits && !transfer->is_stopped ? length : CURL_WRITEFUNC_ERROR;
}

/* libcurl's own timeout would also cut a stream that has begun. It calls this about once a second,
 * and gives up if the result is not 0. */
static int stream_is_late(void *context, G_GNUC_UNUSED curl_off_t to_receive,
                          G_GNUC_UNUSED curl_off_t received, G_GNUC_UNUSED curl_off_t to_send,
                          G_GNUC_UNUSED curl_off_t sent)
{
    const Transfer *transfer = context;
    return !is_streaming(transfer) &&
           (g_get_monotonic_time() - transfer->began) / 1000 >= transfer->request->timeout;
}

/* A server that runs out of memory executes itself again, and must not inherit the socket. */
static int close_on_exec(G_GNUC_UNUSED void *context, curl_socket_t socket,
                         G_GNUC_UNUSED curlsocktype purpose)
{
    return fcntl(socket, F_SETFD, FD_CLOEXEC) ? CURL_SOCKOPT_ERROR : CURL_SOCKOPT_OK;
}

/* libcurl takes a certificate's common name for its host, and Go does not. So OpenSSL checks the
 * host first. */
static CURLcode require_alt_name(CURL *handle, void *tls, G_GNUC_UNUSED void *context)
{
    g_autofree char *host = host_of(text_of(handle, CURLINFO_EFFECTIVE_URL));
    X509_VERIFY_PARAM *checks = SSL_CTX_get0_param(tls);
    X509_VERIFY_PARAM_set_hostflags(checks, X509_CHECK_FLAG_NEVER_CHECK_SUBJECT |
                                                X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    bool is_set = host && (X509_VERIFY_PARAM_set1_ip_asc(checks, host) ||
                           X509_VERIFY_PARAM_set1_host(checks, host, 0));
    return is_set ? CURLE_OK : CURLE_URL_MALFORMAT;
}

static void set_tls_options(CURL *handle, const char *ca_file)
{
    libcurl.easy_setopt(handle, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
    libcurl.easy_setopt(handle, CURLOPT_SSL_CIPHER_LIST, TLS_CIPHERS);
    libcurl.easy_setopt(handle, CURLOPT_SSL_CTX_FUNCTION, require_alt_name);
    /* OpenSSL and Go read these variables, and libcurl does not. */
    const char *file = ca_file ? ca_file : g_getenv("SSL_CERT_FILE");
    const char *folder = g_getenv("SSL_CERT_DIR");
    if (file && *file)
        libcurl.easy_setopt(handle, CURLOPT_CAINFO, file);
    if (ca_file || (folder && *folder))
        libcurl.easy_setopt(handle, CURLOPT_CAPATH, ca_file ? NULL : folder);
}

static void add_header(Transfer *transfer, const char *line)
{
    transfer->headers = libcurl.slist_append(transfer->headers, line);
}

static void set_message(Transfer *transfer)
{
    const HttpRequest *request = transfer->request;
    CURL *handle = transfer->handle;
    libcurl.easy_setopt(handle, CURLOPT_URL, request->url);
    libcurl.easy_setopt(handle, CURLOPT_PATH_AS_IS, 1L);
    if (request->method && !g_str_equal(request->method, "GET")) {
        libcurl.easy_setopt(handle, CURLOPT_POSTFIELDS, request->body ? request->body : "");
        /* A method that is named here would outlast a redirect which asks for a GET. */
        if (!g_str_equal(request->method, "POST"))
            libcurl.easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request->method);
    }
    /* A name with no value takes libcurl's own header away. With Expect, it would hold a large body
     * back for a second. */
    add_header(transfer, "Expect:");
    add_header(transfer, request->body ? "Content-Type: application/json" : "Content-Type:");
    add_header(transfer, request->on_event ? "Accept: text/event-stream" : "Accept:");
    add_header(transfer, "User-Agent: " PACKAGE_NAME "/" PACKAGE_VERSION);
    if (request->bearer_token) {
        g_autofree char *line = g_strconcat("Authorization: Bearer ", request->bearer_token, NULL);
        add_header(transfer, line);
    }
    libcurl.easy_setopt(handle, CURLOPT_HTTPHEADER, transfer->headers);
}

static void transfer_begin(Transfer *transfer, CURL *handle, const HttpRequest *request)
{
    *transfer = (Transfer){.request = request,
                           .handle = handle,
                           .began = g_get_monotonic_time(),
                           .body = g_string_new(NULL),
                           .event_data = g_string_new(NULL)};
    libcurl.easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https");
    libcurl.easy_setopt(handle, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    libcurl.easy_setopt(handle, CURLOPT_PROXY, ""); /* $http_proxy would get to see the token */
    libcurl.easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    libcurl.easy_setopt(handle, CURLOPT_SOCKOPTFUNCTION, close_on_exec);
    libcurl.easy_setopt(handle, CURLOPT_ERRORBUFFER, transfer->detail);
    libcurl.easy_setopt(handle, CURLOPT_WRITEFUNCTION, on_data);
    libcurl.easy_setopt(handle, CURLOPT_WRITEDATA, transfer);
    if (!request->on_event) {
        libcurl.easy_setopt(handle, CURLOPT_TIMEOUT_MS, (long)CLAMP(request->timeout, 0, INT_MAX));
    } else if (request->timeout) {
        libcurl.easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, stream_is_late);
        libcurl.easy_setopt(handle, CURLOPT_XFERINFODATA, transfer);
        libcurl.easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
    }
    set_tls_options(handle, request->ca_file);
    set_message(transfer);
}

/* libcurl's words for the usual failures tell how long they took. These end up in a pod's message,
 * which must be the same in every run. */
static const char *describe_failure(const Transfer *transfer, CURLcode result)
{
    switch (result) {
    case CURLE_COULDNT_CONNECT:
        return "cannot connect";
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_ABORTED_BY_CALLBACK:
        return "timed out";
    case CURLE_SEND_ERROR:
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
        return "the connection was closed before the reply was complete";
    case CURLE_WRITE_ERROR:
        return "the reply is over the size limit";
    case CURLE_OUT_OF_MEMORY: /* no allocation fails, but libcurl also says this of its own limit */
        return "a header is over the size limit";
    case CURLE_TOO_MANY_REDIRECTS:
        return "stopped after " G_STRINGIFY(MOST_REQUESTS) " redirects";
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_WEIRD_SERVER_REPLY:
        return http_url_is_valid(text_of(transfer->handle, CURLINFO_EFFECTIVE_URL))
                   ? "the reply is not HTTP"
                   : NOT_AN_HTTP_URL;
    default:
        return *transfer->detail ? transfer->detail : libcurl.easy_strerror(result);
    }
}

/* Names the request that failed, which after a redirect is not the first. */
static void refuse_transfer(CURL *handle, const char *why, GError **error)
{
    refuse(error, ERROR_ENVIRONMENT, "%s %s: %s", text_of(handle, CURLINFO_EFFECTIVE_METHOD),
           text_of(handle, CURLINFO_EFFECTIVE_URL), why);
}

/* Gives the body of the reply, or NULL. The handle must then be reset or freed. */
static char *transfer_end(Transfer *transfer, CURLcode result, GError **error)
{
    bool answered = result == CURLE_OK || transfer->is_stopped;
    if (!answered)
        refuse_transfer(transfer->handle, describe_failure(transfer, result), error);
    if (is_streaming(transfer))
        g_string_truncate(transfer->body, 0);
    libcurl.slist_free_all(transfer->headers);
    g_free(transfer->event_id);
    g_string_free(transfer->event_data, TRUE);
    return g_string_free(transfer->body, !answered);
}

/* libcurl would guess a missing scheme, and send a line break as it is. */
static bool check_request(const HttpRequest *request, GError **error)
{
    const char *fault = NULL;
    if (!http_url_is_valid(request->url))
        fault = NOT_AN_HTTP_URL;
    else if (request->bearer_token && strpbrk(request->bearer_token, "\r\n"))
        fault = "the token holds a line break";
    return !fault || refuse(error, ERROR_MALFORMED, "%s %s: %s",
                            request->method ? request->method : "GET", request->url, fault);
}

/* It takes a new connection, since libcurl sends a request again if an old one turns out to be
 * closed, and a command must not be carried out twice. */
char *http_request(const HttpRequest *request, int *status, GError **error)
{
    if (!check_request(request, error) || !libcurl_load(error))
        return NULL;
    CURL *handle = libcurl.easy_init();
    Transfer transfer;
    transfer_begin(&transfer, handle, request);
    char *reply = transfer_end(&transfer, libcurl.easy_perform(handle), error);
    *status = status_of(handle);
    libcurl.easy_cleanup(handle);
    return reply;
}

static void free_handle(void *handle)
{
    libcurl.easy_cleanup(handle);
}

/* A handle keeps its connections, and serves one thread only. */
static CURL *handle_of_thread(void)
{
    static GPrivate handle = G_PRIVATE_INIT(free_handle);
    if (!g_private_get(&handle))
        g_private_set(&handle, libcurl.easy_init());
    return g_private_get(&handle);
}

/* kube-scheduler calls through Go's client, which keeps its connections and follows redirects
 * within the one timeout. */
char *http_post_json(const char *url, const char *body, Time timeout, GError **error)
{
    HttpRequest request = {.method = "POST", .url = url, .body = body, .timeout = timeout};
    if (!check_request(&request, error) || !libcurl_load(error))
        return NULL;
    CURL *handle = handle_of_thread();
    Transfer transfer;
    transfer_begin(&transfer, handle, &request);
    libcurl.easy_setopt(handle, CURLOPT_FOLLOWLOCATION, 1L);
    libcurl.easy_setopt(handle, CURLOPT_MAXREDIRS, MOST_REQUESTS - 1L);
    char *reply = transfer_end(&transfer, libcurl.easy_perform(handle), error);
    if (reply && status_of(handle) != STATUS_OK) {
        g_autofree char *why = g_strdup_printf("status %d", status_of(handle));
        refuse_transfer(handle, why, error);
        g_clear_pointer(&reply, g_free);
    }
    libcurl.easy_reset(handle);
    return reply;
}
