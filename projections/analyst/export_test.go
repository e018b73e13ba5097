package analyst

import (
	"context"
	"time"
)

// QueryWithoutDeadline lets a test reach the memory limit, which on a slow machine comes after the time limit.
func (d *Desk) QueryWithoutDeadline(ctx context.Context, statement string) error {
	_, err := d.query(ctx, statement, time.Hour)
	return err
}

// Running is how many queries are running or waiting.
func (d *Desk) Running() int { return d.queries.Len() }

// Occupy takes every place in which a query could run.
func (d *Desk) Occupy() (release func()) {
	for range MaxQueries {
		if err := d.queries.Enter(context.Background()); err != nil {
			panic(err)
		}
	}
	return func() {
		for range MaxQueries {
			d.queries.Leave()
		}
	}
}
