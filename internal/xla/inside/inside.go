// Package inside is the only code that reads the private fields of GoMLX and go-xla. It serves what only
// speeds or inspects: the cache of compiled programs, a program's StableHLO, and compiling for an absent GPU.
//
// A user's module may select a release that keeps those fields elsewhere. The functions then return
// [ErrOtherRelease], and training, saving and predicting go on without them.
package inside

import (
	"errors"
	"reflect"
	"unsafe"
)

// ErrOtherRelease says that a private field was not where the releases in go.mod have it.
var ErrOtherRelease = errors.New("this needs the XLA backend, and the releases of GoMLX and go-xla that grwnn's go.mod names")

// field follows a path of field names, through pointers and interfaces. The result can be read and set.
func field(object any, path ...string) (reflect.Value, error) {
	value := reflect.ValueOf(object)
	for _, name := range path {
		for value.Kind() == reflect.Pointer || value.Kind() == reflect.Interface {
			value = value.Elem()
		}
		if value.Kind() != reflect.Struct {
			return reflect.Value{}, ErrOtherRelease
		}
		value = value.FieldByName(name)
		if !value.CanAddr() {
			return reflect.Value{}, ErrOtherRelease
		}
		value = reflect.NewAt(value.Type(), value.Addr().UnsafePointer()).Elem()
	}
	return value, nil
}

// address returns the address of the field at the end of a path, which must have the type T.
func address[T any](object any, path ...string) (*T, error) {
	value, err := field(object, path...)
	if err != nil {
		return nil, err
	}
	typed, isT := value.Addr().Interface().(*T)
	if !isT {
		return nil, ErrOtherRelease
	}
	return typed, nil
}

// cAddress is address for a pointer to a C struct, whose type has no name outside go-xla.
func cAddress(object any, path ...string) (*unsafe.Pointer, error) {
	value, err := field(object, path...)
	if err != nil || value.Kind() != reflect.Pointer {
		return nil, ErrOtherRelease
	}
	return (*unsafe.Pointer)(value.Addr().UnsafePointer()), nil
}
