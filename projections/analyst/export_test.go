package analyst

import (
	"context"
	"time"
)

// QueryWithoutDeadline lets a test reach the memory limit, which on a slow machine comes after the time limit.
func (svc *Service) QueryWithoutDeadline(ctx context.Context, statement string) error {
	_, err := svc.query(ctx, statement, time.Hour)
	return err
}

// Running is how many queries are running or waiting.
func (svc *Service) Running() int { return svc.queries.Len() }

// Occupy takes every place in which a query could run.
func (svc *Service) Occupy() (release func()) {
	for range MaxQueries {
		if err := svc.queries.Enter(context.Background()); err != nil {
			panic(err)
		}
	}
	return func() {
		for range MaxQueries {
			svc.queries.Leave()
		}
	}
}
