// holdform for any language that can call C.
#ifndef HOLDFORM_H
#define HOLDFORM_H

#ifdef __cplusplus
#define HOLDFORM_API extern "C" __attribute__((visibility("default")))
#else
#define HOLDFORM_API
#endif

/// Such as "0.1.0".
HOLDFORM_API const char* holdform_version(void);

#endif
