//go:build !linux

package watcher

import "errors"

// reportsEvents refuses kqueue. It keeps no order among files, so a query would
// have to scan anyway, and it holds every file of the project open.
func reportsEvents(string) error { return errors.New("this system's file events come in no order") }
