package compat

import (
	"errors"
	"reflect"
	"unsafe"

	"github.com/gomlx/go-xla/pkg/pjrt"
	"github.com/gomlx/gomlx/backends"
)

// Connection is how an XLA backend reaches its plugin.
type Connection struct {
	Client *pjrt.Client
	// Handle is the client's PJRT_Client.
	Handle unsafe.Pointer
	// Table is where the client looks for its PJRT_Api, the table of the plugin's C functions.
	Table *unsafe.Pointer
}

// Connect returns a new XLA backend's connection, since go-xla cannot save or load a compiled program.
// It gives the client a copy of the plugin's description, so that replacing the table affects no other client.
func Connect(b backends.Backend) (Connection, error) {
	if err := Check(); err != nil {
		return Connection{}, err
	}
	client := private(reflect.ValueOf(b).Elem(), "client").Interface().(*pjrt.Client)
	fields := reflect.ValueOf(client).Elem()
	plugin := *client.Plugin()
	table := reflect.ValueOf(&plugin).Elem().FieldByName("api")
	if !table.IsValid() || !fields.FieldByName("plugin").IsValid() || !fields.FieldByName("client").IsValid() {
		return Connection{}, errors.New("this version of go-xla keeps its plugins in another way than v0.2.2")
	}
	private(fields, "plugin").Set(reflect.ValueOf(&plugin))
	handle := fields.FieldByName("client").Elem().FieldByName("c").UnsafePointer()
	return Connection{client, handle, (*unsafe.Pointer)(table.Addr().UnsafePointer())}, nil
}
