#include "symbols/search/debuginfod.h"

#include "base/file.h"
#include "base/workers.h"

#include <dlfcn.h>

#define LIBRARY "libdebuginfod.so.1"

typedef struct debuginfod_client client;
typedef int find_function(client *client, const u8 *build_id, int length, char **path);

struct debuginfod {
	pthread_mutex_t lock; /* a client serves one thread at a time */
	client *client;
	find_function *find[FETCH_DEBUG + 1];
	void (*end)(client *client);
};

struct error *debuginfod_create(struct debuginfod **debuginfod)
{
	const char *urls = getenv("DEBUGINFOD_URLS");

	if (!urls || !*urls)
		return error_new("cannot use debuginfod: DEBUGINFOD_URLS names no server");

	/* Never closed, since the libraries that it brings in leave handlers behind. */
	void *library = dlopen(LIBRARY, RTLD_LAZY);
	if (!library)
		return error_new("cannot use debuginfod: %s", dlerror());

	client *(*const begin)(void) = dlsym(library, "debuginfod_begin");
	struct debuginfod loaded = {
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.find[FETCH_CODE] = dlsym(library, "debuginfod_find_executable"),
		.find[FETCH_DEBUG] = dlsym(library, "debuginfod_find_debuginfo"),
		.end = dlsym(library, "debuginfod_end"),
	};
	if (begin && loaded.find[FETCH_CODE] && loaded.find[FETCH_DEBUG] && loaded.end)
		loaded.client = begin();
	if (!loaded.client)
		return error_new("cannot use debuginfod: '" LIBRARY "' does not start");
	*debuginfod = xmalloc(sizeof(loaded));
	**debuginfod = loaded;
	return NULL;
}

void debuginfod_destroy(struct debuginfod *debuginfod)
{
	if (debuginfod)
		debuginfod->end(debuginfod->client);
	free(debuginfod);
}

char *debuginfod_fetch(struct debuginfod *debuginfod, enum fetch_kind kind, const u8 *build_id,
		       size_t length)
{
	LOCKED(&debuginfod->lock);
	char *path = NULL;
	CLEANUP(close_descriptor)
	const int fd = debuginfod->find[kind](debuginfod->client, build_id, (int)length, &path);

	return fd < 0 ? NULL : path;
}
