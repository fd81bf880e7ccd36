#include "holdform/holdform.h"

const char* holdform_version() {
  return HOLDFORM_VERSION;
}
