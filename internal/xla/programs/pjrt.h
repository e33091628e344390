// The few parts of PJRT's C interface that compiling, saving and loading need. The interface only
// ever grows at the end of a structure, and each structure starts with its size, so these stay valid.
#include <stddef.h>

// Every function takes one structure of arguments, and returns an error or NULL.
typedef void *(*Function)(void *arguments);

// The places of the functions in the table.
enum {
	DestroyError = 0,
	ErrorMessage = 1,
	ClientDevices = 16,
	Compile = 20,
	DescriptionKind = 26,
	DeviceDescription = 29,
	DestroyExecutable = 40,
	Serialize = 49,
	GetExecutable = 51,
	DeserializeAndLoad = 56,
	FunctionsNeeded,
	// Only compiling for an absent card needs these.
	CreateTopology = 82,
	DestroyTopology = 83,
	CompileForTopology = 89,
};

typedef struct {
	size_t size;
	void *extension;
	struct {
		size_t size;
		void *extension;
		int major, minor;
	} version;
	Function functions[FunctionsNeeded]; // more follow
} Table;

typedef struct {
	size_t size;
	void *extension;
	char *code;
	size_t code_size;
	char *format;
	size_t format_size;
} Program;

typedef struct {
	size_t size;
	void *extension;
	void *client;
	Program *program;
	char *options;
	size_t options_size;
	void *loaded; // the result
} Compilation;

// Query has the layout of all functions that ask one object for one thing, or destroy it.
typedef struct {
	size_t size;
	void *extension;
	void *object;
	void *answer;
	size_t length;
	void *owner; // these two only from Serialize
	void (*release)(void *owner);
} Query;

Table *grwnn_with_compile_replaced(Table *table);
void *grwnn_compile(Table *table, Compilation *compilation);
void *grwnn_load(Table *table, void *client, char *bytes, size_t length);
Query grwnn_serialize(Table *table, void *loaded);
void grwnn_release(Query serialized);
Query grwnn_device_kind(Table *table, void *client);
char *grwnn_compile_for(Table *table, char *card, char *code, char *options, size_t options_size);
