package main

import (
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

type obj = apptest.Obj

func TestMain(m *testing.M) { apptest.Main(m) }
