@GUARD R_GRAPHICSDEVICE_H_
/* rsub has no graphics devices, so their type has no fields. This has what other packages include it for. */
#include <R_ext/Boolean.h>
#include <R_ext/Utils.h>
#include <R_ext/libextern.h>

@C
typedef struct _DevDesc DevDesc, *pDevDesc;

extern Rboolean mbcslocale;
extern Rboolean R_interrupts_suspended;
extern int R_interrupts_pending;

/* The code between these two must not be left by an interrupt. */
#ifndef BEGIN_SUSPEND_INTERRUPTS
#define BEGIN_SUSPEND_INTERRUPTS { const Rboolean rsub_was_suspended = R_interrupts_suspended; R_interrupts_suspended = TRUE;
#define END_SUSPEND_INTERRUPTS \
    if (!(R_interrupts_suspended = rsub_was_suspended) && R_interrupts_pending) Rf_onintr(); }
#endif

/* A colour has a byte for each of red, green, blue and opacity, from the lowest. */
#define R_RGBA(red, green, blue, alpha) ((red) | (green) << 8 | (blue) << 16 | (unsigned int) (alpha) << 24)
#define R_RGB(red, green, blue) R_RGBA(red, green, blue, 255)
#define R_RED(colour) ((colour) & 255)
#define R_GREEN(colour) R_RED((colour) >> 8)
#define R_BLUE(colour) R_RED((colour) >> 16)
#define R_ALPHA(colour) R_RED((colour) >> 24)
#define R_OPAQUE(colour) (R_ALPHA(colour) == 255)
#define R_TRANSPARENT(colour) (R_ALPHA(colour) == 0)
#define R_TRANWHITE R_RGBA(255, 255, 255, 0)
