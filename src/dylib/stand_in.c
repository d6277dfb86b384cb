/* An empty library named libR.so. Package binaries ask for that name, and find the API in rsub. */
const char rsub_stand_in = 1;
