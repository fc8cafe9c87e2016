#include "server/http/tls.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SSL_CTX, SSL_CTX_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(X509_STORE, X509_STORE_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(X509_STORE_CTX, X509_STORE_CTX_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GENERAL_NAMES, GENERAL_NAMES_free)

static SSL_CTX *refuse_file(const char *path, GError **error)
{
    unsigned long code = ERR_get_error();
    const char *reason =
        ERR_SYSTEM_ERROR(code) ? g_strerror(ERR_GET_REASON(code)) : ERR_reason_error_string(code);
    ERR_clear_error();
    refuse(error, ERROR_INVALID, "%s: cannot be used for TLS: %s", path,
           reason ? reason : "not a PEM file");
    return NULL;
}

SSL_CTX *tls_server_new(const char *certificate, const char *key, GError **error)
{
    g_autoptr(SSL_CTX) tls = SSL_CTX_new(TLS_server_method());
    if (!tls || !SSL_CTX_set_min_proto_version(tls, TLS1_2_VERSION) ||
        !SSL_CTX_set_cipher_list(tls, TLS_CIPHERS) ||
        SSL_CTX_use_certificate_chain_file(tls, certificate) != 1)
        return refuse_file(certificate, error);
    if (SSL_CTX_use_PrivateKey_file(tls, key, SSL_FILETYPE_PEM) != 1 ||
        SSL_CTX_check_private_key(tls) != 1)
        return refuse_file(key, error);
    SSL_CTX_set_options(tls, SSL_OP_NO_RENEGOTIATION);
    return g_steal_pointer(&tls);
}

bool tls_write(SSL_CTX *tls, int file)
{
    STACK_OF(X509) *chain = NULL;
    SSL_CTX_get0_chain_certs(tls, &chain);
    BIO *out = BIO_new_fd(file, BIO_NOCLOSE);
    bool is_written = PEM_write_bio_X509(out, SSL_CTX_get0_certificate(tls));
    for (int i = 0; is_written && i < sk_X509_num(chain); i++)
        is_written = PEM_write_bio_X509(out, sk_X509_value(chain, i));
    is_written = is_written && PEM_write_bio_PrivateKey(out, SSL_CTX_get0_privatekey(tls), NULL,
                                                        NULL, 0, NULL, NULL);
    BIO_free(out);
    return is_written;
}

bool tls_is_valid_for(const SSL_CTX *tls, const char *host)
{
    X509 *certificate = SSL_CTX_get0_certificate(tls);
    if (g_hostname_is_ip_address(host))
        return X509_check_ip_asc(certificate, host, 0) == 1;
    return X509_check_host(certificate, host, 0, X509_CHECK_FLAG_NEVER_CHECK_SUBJECT, NULL) == 1;
}

char *tls_some_name(const SSL_CTX *tls)
{
    g_autoptr(GENERAL_NAMES) names =
        X509_get_ext_d2i(SSL_CTX_get0_certificate(tls), NID_subject_alt_name, NULL, NULL);
    for (int i = 0; i < sk_GENERAL_NAME_num(names); i++) {
        const GENERAL_NAME *name = sk_GENERAL_NAME_value(names, i);
        if (name->type != GEN_DNS)
            continue;
        char *text = g_strndup((const char *)ASN1_STRING_get0_data(name->d.dNSName),
                               (size_t)ASN1_STRING_length(name->d.dNSName));
        return g_strdelimit(text, "*", 'a'); /* any label will do for a wildcard */
    }
    return NULL;
}

bool tls_is_rooted_in(SSL_CTX *tls, const char *authorities, GError **error)
{
    STACK_OF(X509) *chain = NULL;
    SSL_CTX_get0_chain_certs(tls, &chain);
    g_autoptr(X509_STORE) store = X509_STORE_new();
    g_autoptr(X509_STORE_CTX) check = X509_STORE_CTX_new();
    if (X509_STORE_load_file(store, authorities) != 1)
        return refuse_file(authorities, error) != NULL;
    bool is_rooted = X509_STORE_set_flags(store, X509_V_FLAG_NO_CHECK_TIME) == 1 &&
                     X509_STORE_CTX_init(check, store, SSL_CTX_get0_certificate(tls), chain) == 1 &&
                     X509_verify_cert(check) == 1;
    ERR_clear_error();
    return is_rooted ||
           refuse(error, ERROR_INVALID, "%s does not hold the root of the server's certificate",
                  authorities);
}
