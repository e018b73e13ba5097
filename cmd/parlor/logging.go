package main

import (
	"errors"
	"flag"
	"io"
	"log/slog"
	"strings"
)

// logging is how the log on standard error is written.
type logging struct {
	json  bool
	level slog.Level
}

func (l *logging) declare(flags *flag.FlagSet) {
	flags.Func("log-format", "the log's `format`: text or json (default text)", func(format string) error {
		l.json = strings.EqualFold(format, "json")
		if !l.json && !strings.EqualFold(format, "text") {
			return errors.New("it must be text or json")
		}
		return nil
	})
	flags.Func("log-level", "the least `level` that is logged: debug, info, warn or error (default info)", func(name string) error {
		if l.level.UnmarshalText([]byte(strings.Replace(strings.ToLower(name), "warning", "warn", 1))) != nil {
			return errors.New("it must be debug, info, warn or error")
		}
		return nil
	})
}

func (l *logging) open(w io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: l.level}
	if l.json {
		return slog.New(slog.NewJSONHandler(w, options))
	}
	return slog.New(slog.NewTextHandler(w, options))
}
