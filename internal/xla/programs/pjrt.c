#include <stdlib.h>
#include <string.h>

#include "pjrt.h"

extern void *grwnnCompileOrLoad(void *compilation); // in programs.go

// grwnn_with_compile_replaced returns a lasting copy of the table, or NULL if the plugin is too old.
Table *grwnn_with_compile_replaced(Table *table) {
	if (table->version.major != 0 || table->size < sizeof(Table)) {
		return NULL;
	}
	Table *copy = malloc(table->size);
	if (copy != NULL) {
		memcpy(copy, table, table->size);
		copy->functions[Compile] = grwnnCompileOrLoad;
	}
	return copy;
}

void *grwnn_compile(Table *table, Compilation *compilation) {
	return table->functions[Compile](compilation);
}

// succeeds calls a function whose error needs no report, because the caller has another way.
static int succeeds(Table *table, int function, void *arguments) {
	void *error = table->functions[function](arguments);
	if (error != NULL) {
		Query destroy = {.size = sizeof destroy, .object = error};
		table->functions[DestroyError](&destroy);
	}
	return error == NULL;
}

// ask returns a query with no answer if it fails, or if there is no object to ask.
static Query ask(Table *table, int function, void *object) {
	Query query = {.size = sizeof query, .object = object};
	if (object == NULL || !succeeds(table, function, &query)) {
		return (Query){0};
	}
	return query;
}

// grwnn_load returns NULL if the plugin refuses the bytes.
void *grwnn_load(Table *table, void *client, char *bytes, size_t length) {
	struct {
		size_t size;
		void *extension, *client;
		char *bytes;
		size_t length;
		void *loaded;
		char *options;
		size_t options_size;
	} arguments = {.size = sizeof arguments, .client = client, .bytes = bytes, .length = length};
	return succeeds(table, DeserializeAndLoad, &arguments) ? arguments.loaded : NULL;
}

// grwnn_serialize answers with bytes that last until grwnn_release is called.
Query grwnn_serialize(Table *table, void *loaded) {
	void *executable = ask(table, GetExecutable, loaded).answer;
	Query serialized = ask(table, Serialize, executable);
	ask(table, DestroyExecutable, executable);
	return serialized;
}

void grwnn_release(Query serialized) {
	if (serialized.release != NULL) {
		serialized.release(serialized.owner);
	}
}

// grwnn_device_kind answers with the name of the client's first device, for which it compiles.
Query grwnn_device_kind(Table *table, void *client) {
	Query devices = ask(table, ClientDevices, client);
	void *first = devices.length > 0 ? *(void **)devices.answer : NULL;
	return ask(table, DescriptionKind, ask(table, DeviceDescription, first).answer);
}
