package compat

import (
	"errors"
	"io"
	"reflect"
	"unsafe"

	"github.com/gomlx/gomlx/backends"
)

// This package names go-xla's types only through what follows, and does not import it. The exact
// kernels depend on this package, and go-xla would double the time that Go takes to link their cells.

// Barrier is StableHLO's optimization barrier on a *stablehlo.Value. The package backend sets it.
var Barrier func(value any) (any, error)

// programBuilder is a *stablehlo.Builder.
type programBuilder interface {
	Build() ([]byte, error)
	Write(io.Writer) error
}

// Connection is how an XLA backend reaches its plugin.
type Connection struct {
	// Client is a *pjrt.Client.
	Client any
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
	client := private(reflect.ValueOf(b).Elem(), "client")
	fields := client.Elem()
	shared := fields.FieldByName("plugin")
	if !shared.IsValid() || !shared.Elem().FieldByName("api").IsValid() || !fields.FieldByName("client").IsValid() {
		return Connection{}, errOtherLayout
	}
	own := reflect.New(shared.Type().Elem())
	own.Elem().Set(private(fields, "plugin").Elem())
	private(fields, "plugin").Set(own)
	table := own.Elem().FieldByName("api")
	handle := fields.FieldByName("client").Elem().FieldByName("c").UnsafePointer()
	return Connection{client.Interface(), handle, (*unsafe.Pointer)(table.Addr().UnsafePointer())}, nil
}

// Table returns the PJRT_Api of a *pjrt.Plugin, since go-xla cannot compile without a device.
func Table(plugin any) (unsafe.Pointer, error) {
	table := reflect.ValueOf(plugin).Elem().FieldByName("api")
	if !table.IsValid() {
		return nil, errOtherLayout
	}
	return table.UnsafePointer(), nil
}

var errOtherLayout = errors.New("this version of go-xla keeps its plugins in another way than v0.2.2")
