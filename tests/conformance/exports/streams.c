/* Serialization, connections and files. */
#include "cases.h"
#include <R_ext/Connections.h>

Rconnection getConnection(int);
int Rconn_fgetc(Rconnection), Rconn_printf(Rconnection, const char *, ...);
void Rf_con_pushback(Rconnection, Rboolean, char *);
FILE *RC_fopen(SEXP, const char *, Rboolean);
_Bool R_FileExists(const char *);

static unsigned char saved[1 << 17];
static size_t written, taken;
static int shows_sizes;

static void write_bytes(R_outpstream_t stream, void *bytes, int count)
{
    if (shows_sizes) put(count);
    memcpy(saved + written, bytes, count), written += count;
}

static void read_bytes(R_inpstream_t stream, void *bytes, int count)
{
    if (taken + count > written) error("no more");
    memcpy(bytes, saved + taken, count), taken += count;
}

static void write_byte(R_outpstream_t stream, int byte) { saved[written++] = byte; }
static int read_byte(R_inpstream_t stream) { return taken < written ? saved[taken++] : -1; }
static SEXP name_it(SEXP x, SEXP name) { return name; }
static SEXP find_it(SEXP names, SEXP data) { return list2(names, data); }

static void save(const char *code, R_pstream_format_t format, int version, SEXP name)
{
    struct R_outpstream_st out;
    R_InitOutPStream(&out, NULL, format, version, write_byte, write_bytes, name ? name_it : NULL, name);
    R_Serialize(r(code), &out);
}

static void sizes(const char *code) { shows_sizes = 1, save(code, R_pstream_xdr_format, 2, NULL); }

static R_inpstream_t input(R_pstream_format_t format, SEXP data)
{
    static struct R_inpstream_st in;
    R_InitInPStream(&in, NULL, format, read_byte, read_bytes, data ? find_it : NULL, data);
    return &in;
}

#define ANY input(R_pstream_any_format, NULL)

static void serializing(void)
{
    struct R_outpstream_st out;
    struct R_inpstream_st in;
    FILE *file;
    DO(R_InitOutPStream(&out, saved, R_pstream_xdr_format, 0, write_byte, write_bytes, NULL, R_NilValue);
       put(out.data == saved); put(out.type); put(out.version); put(out.OutChar == write_byte));
    DO(memset(&in, 1, sizeof in); R_InitInPStream(&in, saved, R_pstream_any_format, read_byte, read_bytes, NULL, NULL);
       put(in.data == saved); put(in.type); put(in.native_encoding[0]); put(!in.nat2nat_obj); put(!in.nat2utf8_obj));
    DO(shows_sizes = 1; save("TRUE", R_pstream_xdr_format, 3, NULL));
    DO(shows_sizes = 1; save("c(1L, 2L)", R_pstream_binary_format, 3, NULL));
    DO(sizes("c(1i, 2i)"));
    DO(sizes("list(as.raw(1:3), 'ab', '', NA_character_, numeric())"));
    DO(sizes("quote(f(a, a))"));
    DO(sizes("new.env(FALSE)"));
    DO(sizes("numeric(9000)"));
    DO(save("list(1.5, 'a b', NA)", R_pstream_ascii_format, 2, NULL); put((char *) saved + 18));
    DO(save("c(0.1, 1 / 3, 1e5, 1e-5, 1e20)", R_pstream_ascii_format, 2, NULL); put((char *) saved + 18));
    DO(save("0.1 + 0.2", R_pstream_ascii_format, 2, NULL); put((char *) saved + 18));
    DO(save("c(0.1, 0, 1)", R_pstream_asciihex_format, 2, NULL); put((char *) saved + 18));
    DO(save("list(a = 1.5, b = 'a b')", R_pstream_ascii_format, 3, NULL); put(R_Unserialize(ANY)));
    DO(save("1", R_pstream_any_format, 3, NULL));
    DO(save("1", R_pstream_xdr_format, 1, NULL));
    DO(save("1", R_pstream_xdr_format, 3, NULL); save("2", R_pstream_binary_format, 2, NULL);
       put(R_Unserialize(ANY)); put(R_Unserialize(ANY)); put(taken == written));
    DO(save("1", R_pstream_xdr_format, 3, NULL); R_inpstream_t stream = ANY; R_Unserialize(stream); put(stream->type));
    DO(save("1", R_pstream_xdr_format, 3, NULL); put(R_Unserialize(input(R_pstream_binary_format, NULL))));
    SAYS(save("1:3 + 0", R_pstream_xdr_format, 3, NULL); written--; R_Unserialize(ANY));
    DO(save("list(new.env())", R_pstream_xdr_format, 3, r("'kept'")); put(R_Unserialize(input(0, r("7")))));
    DO(save("list(new.env())", R_pstream_xdr_format, 3, r("'kept'")); R_Unserialize(ANY));
    DO(save("1", R_pstream_xdr_format, 3, NULL); put(with(R_SerializeInfo(ANY), "x[-2]")));
    DO(file = tmpfile(); R_InitFileOutPStream(&out, file, R_pstream_xdr_format, 0, NULL, NULL);
       R_Serialize(r("c(a = 1)"), &out); out.OutChar(&out, 'z'); rewind(file);
       R_InitFileInPStream(&in, file, R_pstream_any_format, NULL, NULL); put(R_Unserialize(&in)); put(in.InChar(&in)));
    DO(R_InitFileInPStream(&in, tmpfile(), R_pstream_any_format, NULL, NULL); R_Unserialize(&in));
}

static const char *unread = "one\ntwo\n";
static Rboolean open_it(Rconnection con) { return put("open"), put(con->mode), con->isopen = TRUE; }
static Rboolean refuse(Rconnection con) { return FALSE; }
static void close_it(Rconnection con) { put("close"), con->isopen = FALSE; }
static void destroy_it(Rconnection con) { put("destroy"); }
static int flush_it(Rconnection con) { return put("flush"), 0; }
static void truncate_it(Rconnection con) { put("truncate"); }
static int next_byte(Rconnection con) { return *unread ? *unread++ : -1; }
static double seek_it(Rconnection con, double to, int origin, int side) { return put(to), put(origin), put(side), 3; }

static size_t read_it(void *buffer, size_t size, size_t count, Rconnection con)
{
    size_t length = strlen(unread) < size * count ? strlen(unread) : size * count;
    return memcpy(buffer, unread, length), unread += length, length / size;
}

static size_t drain(void *buffer, size_t size, size_t count, Rconnection con)
{
    count = read_it(buffer, size, count, con);
    return con->incomplete = *unread != 0, count;
}

static int drain_byte(Rconnection con)
{
    int byte = next_byte(con);
    return con->incomplete = *unread != 0, byte;
}

static size_t write_it(const void *bytes, size_t size, size_t count, Rconnection con)
{
    return Rprintf("%.*s", (int) (size * count), (const char *) bytes), count;
}

static size_t write_none(const void *bytes, size_t size, size_t count, Rconnection con) { return 0; }

static Rconnection con;

static SEXP custom(const char *mode)
{
    SEXP object = keep(R_new_custom_connection("about", mode, "own", &con));
    con->open = open_it, con->close = close_it, con->destroy = destroy_it, con->read = read_it, con->write = write_it;
    con->fgetc = con->fgetc_internal = next_byte, con->fflush = flush_it;
    return object;
}

static void fields(Rconnection con)
{
    put(con->class), put(con->description), put(con->mode), put(con->text), put(con->isopen), put(con->incomplete);
    put(con->canread), put(con->canwrite), put(con->canseek), put(con->blocking);
}

static void connections(void)
{
    char room[8] = "";
    DO(x = keep(R_new_custom_connection("about", "rb", "own", &con)); fields(con); put(with(x, "class(x)")));
    DO(R_new_custom_connection("about", "r", "own", &con); put(con->status); put(con->save); put(con->UTF8out);
       put(!con->private); put(!con->open); put(!con->close); put(!con->read); put(!con->vfprintf); put(!con->fflush));
    DO(x = custom("r"); put(con->ex_ptr == getAttrib(x, install("conn_id"))); put(R_GetConnection(x) == con));
    DO(put(with(R_new_custom_connection("about", "r", "own", &con), "readLines(x)")));
    DO(x = custom("r"); put(with(x, "readLines(x)")); with(x, "close(x)"));
    DO(x = custom("rb"); con->text = FALSE; with(x, "open(x, 'rb')"); put(with(x, "readBin(x, 'raw', 2)"));
       with(x, "close(x)"));
    DO(x = custom("r"); con->open = refuse; with(x, "open(x)"));
    DO(x = custom("w"); con->isopen = TRUE; con->fflush = NULL; with(x, "writeLines('text', x)"));
    DO(x = custom("w"); con->isopen = TRUE; with(x, "flush(x)"));
    DO(x = custom("w"); con->isopen = TRUE; con->truncate = truncate_it; with(x, "truncate(x)"));
    DO(x = custom("wb"); con->isopen = TRUE; con->text = FALSE; con->write = write_none; with(x, "writeBin(1L, x)"));
    DO(x = custom("w"); con->isopen = TRUE; put(Rconn_printf(con, "%d ", 12)));
    DO(x = custom("rb"); con->isopen = con->canseek = TRUE; con->seek = seek_it; put(with(x, "seek(x, 5, 'end')")));
    DO(x = custom("r"); con->isopen = TRUE; put(with(x, "isSeekable(x)")); put(with(x, "isIncomplete(x)"));
       con->incomplete = con->canseek = TRUE; put(with(x, "isSeekable(x)")); put(with(x, "isIncomplete(x)")));
    DO(x = custom("r"); con->isopen = con->incomplete = TRUE; con->read = drain;
       con->fgetc = con->fgetc_internal = drain_byte;
       put(with(x, "c(readLines(x, 1), isIncomplete(x), readLines(x, 1), isIncomplete(x))")));
    DO(x = custom("r"); con->canwrite = FALSE; put(with(x, "unlist(summary(x), use.names = FALSE)")));
    DO(fields(R_GetConnection(r("file('/dev/null', 'rb')"))));
    DO(fields(R_GetConnection(r("file('/dev/null')"))));
    DO(fields(R_GetConnection(r("rawConnection(raw(), 'wb')"))));
    DO(fields(getConnection(2)));
    DO(R_GetConnection(r("1L")));
    DO(getConnection(99));
    DO(con = R_GetConnection(r("rawConnection(charToRaw('abc'))")); put(R_ReadConnection(con, room, 7)); put(room));
    DO(con = R_GetConnection(x = r("rawConnection(raw(), 'w')")); put(R_WriteConnection(con, "ab", 2));
       put(Rconn_printf(con, "%d", 12)); put(with(x, "rawToChar(rawConnectionValue(x))")));
    DO(R_WriteConnection(R_GetConnection(r("rawConnection(raw())")), "ab", 2));
    DO(R_ReadConnection(R_GetConnection(r("file('/dev/null')")), room, 1));
    DO(con = R_GetConnection(r("rawConnection(charToRaw('a\\r\\nb'))")); Rf_con_pushback(con, TRUE, "z");
       for (int i = 0; i < 6; i++) put(Rconn_fgetc(con)));
}

static void files(void)
{
    char *name;
    DO(put(R_FileExists("/dev/null")); put(R_FileExists("/no/such")));
    DO(put(!RC_fopen(mkChar("/dev/null"), "r", TRUE)); put(!RC_fopen(mkChar("/no/such"), "r", FALSE)));
    DO(put(!RC_fopen(mkChar("~"), "r", FALSE)); put(!RC_fopen(NA_STRING, "r", TRUE)));
    DO(name = R_tmpnam("start", "/tmp"); put(strncmp(name, "/tmp/start", 10)); put(access(name, F_OK)));
    DO(put(R_system("exit 3")); put(R_system("echo said")));
}

SEXP cases(void)
{
    serializing(), connections(), files();
    return R_NilValue;
}
