package inside

import (
	"cmp"
	"unsafe"

	"github.com/gomlx/compute"
	"github.com/gomlx/go-xla/pjrt"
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
func Connect(b compute.Backend) (Connection, error) {
	client, clientErr := address[*pjrt.Client](b, "client")
	plugin, pluginErr := address[*pjrt.Plugin](b, "client", "plugin")
	handle, handleErr := cAddress(b, "client", "client", "c")
	if err := cmp.Or(clientErr, pluginErr, handleErr); err != nil {
		return Connection{}, err
	}
	own := **plugin
	table, err := cAddress(&own, "api")
	if err != nil {
		return Connection{}, err
	}
	*plugin = &own
	return Connection{*client, *handle, table}, nil
}

// Table returns a plugin's PJRT_Api, since go-xla cannot compile without a device.
func Table(plugin *pjrt.Plugin) (unsafe.Pointer, error) {
	table, err := cAddress(plugin, "api")
	if err != nil {
		return nil, err
	}
	return *table, nil
}
