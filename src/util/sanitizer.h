/* sanitizer.h - whether AddressSanitizer watches this build, and must see each allocation end. */
#ifndef BERTH_UTIL_SANITIZER_H
#define BERTH_UTIL_SANITIZER_H

#ifdef __SANITIZE_ADDRESS__
#define CHECKS_MEMORY 1
#elif defined __has_feature
#define CHECKS_MEMORY __has_feature(address_sanitizer)
#else
#define CHECKS_MEMORY 0
#endif
#endif
