/* The public structures and constants. The record is of this file as each release's own headers compile it. */
#include "cases.h"
#include <R_ext/Altrep.h>
#include <R_ext/Connections.h>
#include <R_ext/Parse.h>
#include <R_ext/RStartup.h>
#include <R_ext/Rallocators.h>
#include <R_ext/eventloop.h>

#define SIZE(type) IS(sizeof(type))
#define AT(field) put(offsetof(T, field)), put(sizeof ((T *) 0)->field)
#define FIELDS(type, ...) CASE(#type ": " #__VA_ARGS__, typedef type T; __VA_ARGS__)

SEXP cases(void)
{
    SIZE(Rboolean) SIZE(SEXPTYPE) SIZE(R_xlen_t) SIZE(R_len_t) SIZE(Rbyte) SIZE(cetype_t) SIZE(ParseStatus)
    SIZE(Rcomplex) SIZE(R_altrep_class_t) SIZE(R_hashtab_type) SIZE(R_allocator_t) SIZE(InputHandler)
    SIZE(R_CMethodDef) SIZE(R_CallMethodDef) SIZE(R_FortranMethodDef) SIZE(R_ExternalMethodDef)
    SIZE(struct R_outpstream_st) SIZE(struct R_inpstream_st) SIZE(struct Rconn) SIZE(structRstart)
    FIELDS(Rcomplex, AT(r), AT(i));
    FIELDS(R_allocator_t, AT(mem_alloc), AT(mem_free), AT(res), AT(data));
    FIELDS(InputHandler, AT(activity), AT(fileDescriptor), AT(handler), AT(next), AT(active), AT(userData));
    FIELDS(R_CMethodDef, AT(name), AT(fun), AT(numArgs), AT(types));
    FIELDS(R_CallMethodDef, AT(name), AT(fun), AT(numArgs));
    FIELDS(struct R_outpstream_st, AT(data), AT(type), AT(version), AT(OutChar), AT(OutBytes));
    FIELDS(struct R_outpstream_st, AT(OutPersistHookFunc), AT(OutPersistHookData));
    FIELDS(struct R_inpstream_st, AT(data), AT(type), AT(InChar), AT(InBytes), AT(InPersistHookFunc));
    FIELDS(struct R_inpstream_st, AT(InPersistHookData), AT(native_encoding), AT(nat2nat_obj), AT(nat2utf8_obj));
    FIELDS(struct Rconn, AT(class), AT(description), AT(enc), AT(mode), AT(text), AT(isopen), AT(incomplete));
    FIELDS(struct Rconn, AT(canread), AT(canwrite), AT(canseek), AT(blocking), AT(isGzcon), AT(open), AT(close));
    FIELDS(struct Rconn, AT(destroy), AT(vfprintf), AT(fgetc), AT(fgetc_internal), AT(seek), AT(truncate), AT(fflush));
    FIELDS(struct Rconn, AT(read), AT(write), AT(nPushBack), AT(posPushBack), AT(PushBack), AT(save), AT(save2));
    FIELDS(struct Rconn, AT(encname), AT(inconv), AT(outconv), AT(iconvbuff), AT(oconvbuff), AT(next), AT(init_out));
    FIELDS(struct Rconn, AT(navail), AT(inavail), AT(EOF_signalled), AT(UTF8out), AT(id), AT(ex_ptr));
    FIELDS(struct Rconn, AT(private), AT(status), AT(buff), AT(buff_len), AT(buff_stored_len), AT(buff_pos));
    FIELDS(structRstart, AT(R_Quiet), AT(R_NoEcho), AT(R_Interactive), AT(R_Verbose), AT(LoadSiteFile));
    FIELDS(structRstart, AT(LoadInitFile), AT(DebugInitFile), AT(RestoreAction), AT(SaveAction), AT(vsize));
    FIELDS(structRstart, AT(nsize), AT(max_vsize), AT(max_nsize), AT(ppsize));
    DO(put(CE_NATIVE), put(CE_UTF8), put(CE_LATIN1), put(CE_BYTES), put(CE_SYMBOL), put(CE_ANY));
    DO(put(PARSE_NULL), put(PARSE_OK), put(PARSE_INCOMPLETE), put(PARSE_ERROR), put(PARSE_EOF));
    DO(put(R_pstream_ascii_format), put(R_pstream_binary_format), put(R_pstream_xdr_format));
    DO(put(SA_NORESTORE), put(SA_DEFAULT), put(SA_NOSAVE), put(SA_SAVE), put(SA_SUICIDE));
    DO(put(SORTED_DECR_NA_1ST), put(SORTED_INCR), put(KNOWN_UNSORTED), put(UNKNOWN_SORTEDNESS));
    DO(put(R_CONNECTIONS_VERSION), put(R_XLEN_T_MAX), put(FUNSXP));
    return R_NilValue;
}
