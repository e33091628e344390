#include <string.h>

#include "pjrt.h"

typedef struct {
	size_t size;
	void *extension;
	const char *name;
	size_t name_size;
	int type; // zero is a string
	const char *value;
	size_t value_size;
} NamedValue;

static NamedValue named(const char *name, const char *value) {
	return (NamedValue){.size = sizeof(NamedValue), .name = name, .name_size = strlen(name), .value = value, .value_size = strlen(value)};
}

// call reaches the functions beyond those that Table declares. The caller has checked the table's size.
static void *call(Table *table, int function, void *arguments) {
	Function *functions = (Function *)((char *)table + offsetof(Table, functions));
	return functions[function](arguments);
}

static void destroy(Table *table, int function, void *object) {
	Query query = {.size = sizeof query, .object = object};
	call(table, function, &query);
}

// message turns an error into a text that the caller frees.
static char *message(Table *table, void *error) {
	Query query = {.size = sizeof query, .object = error};
	call(table, ErrorMessage, &query);
	char *text = strndup(query.answer, query.length);
	destroy(table, DestroyError, error);
	return text;
}

// grwnn_compile_for compiles for one card of this description. It returns NULL, or a message that the caller frees.
char *grwnn_compile_for(Table *table, char *card, char *code, char *options, size_t options_size) {
	if (table->version.major != 0 || table->size < offsetof(Table, functions) + (CompileForTopology + 1) * sizeof(Function)) {
		return strdup("the plugin cannot compile without a card");
	}
	NamedValue values[] = {named("target_config", card), named("topology", "1x1x1")};
	struct {
		size_t size;
		void *extension;
		const char *name;
		size_t name_size;
		NamedValue *values;
		size_t value_count;
		void *topology; // the result
	} machine = {.size = sizeof machine, .name = "card", .name_size = strlen("card"), .values = values, .value_count = 2};
	void *error = call(table, CreateTopology, &machine);
	if (error != NULL) {
		return message(table, error);
	}

	Program program = {.size = sizeof program, .code = code, .code_size = strlen(code), .format = "mlir", .format_size = strlen("mlir")};
	struct {
		size_t size;
		void *extension, *topology;
		Program *program;
		char *options;
		size_t options_size;
		void *client;
		void *executable; // the result
	} job = {.size = sizeof job, .topology = machine.topology, .program = &program, .options = options, .options_size = options_size};
	error = call(table, CompileForTopology, &job);
	if (error == NULL) {
		destroy(table, DestroyExecutable, job.executable);
	}
	destroy(table, DestroyTopology, machine.topology);
	return error == NULL ? NULL : message(table, error);
}
