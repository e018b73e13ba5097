//go:build !unix

package main

import (
	"errors"
	"syscall"
)

func narrow(string, string, syscall.RawConn) error { return errors.ErrUnsupported }
