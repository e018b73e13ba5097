package replay

import (
	"iter"

	"parlor/eventstore"
)

// readAhead reads records on another core while the caller decodes them,
// because the first look at a large match waits for both.
func readAhead(records iter.Seq2[eventstore.Record, error]) iter.Seq2[eventstore.Record, error] {
	const batchSize, batchesAhead = 512, 4
	type read struct {
		record eventstore.Record
		err    error
	}
	return func(yield func(eventstore.Record, error) bool) {
		batches, stop := make(chan []read, batchesAhead), make(chan struct{})
		go func() {
			defer close(batches)
			var batch []read
			for record, err := range records {
				if batch = append(batch, read{record, err}); len(batch) < batchSize {
					continue
				}
				select {
				case batches <- batch:
					batch = make([]read, 0, batchSize)
				case <-stop:
					return
				}
			}
			batches <- batch
		}()
		defer func() {
			// Waiting for the reader lets go of its snapshot before the caller goes on.
			for close(stop); ; {
				if _, open := <-batches; !open {
					return
				}
			}
		}()
		for batch := range batches {
			for _, r := range batch {
				if !yield(r.record, r.err) {
					return
				}
			}
		}
	}
}
