package engine

import (
	"container/heap"
	"time"
)

// deadlines is a heap of streams, with the earliest deadline on top.
type deadlines []*stream

func (d deadlines) Len() int { return len(d) }

func (d deadlines) Less(i, j int) bool {
	if order := d[i].deadline.Compare(d[j].deadline); order != 0 {
		return order < 0
	}
	return d[i].id < d[j].id // so that a seeded run repeats exactly
}

func (d deadlines) Swap(i, j int) {
	d[i], d[j] = d[j], d[i]
	d[i].heapIndex, d[j].heapIndex = i, j
}

func (d *deadlines) Push(x any) {
	s := x.(*stream)
	s.heapIndex, *d = len(*d), append(*d, s)
}

func (d *deadlines) Pop() any {
	last := len(*d) - 1
	s := (*d)[last]
	s.heapIndex, (*d)[last], *d = -1, nil, (*d)[:last]
	return s
}

// set gives a stream a deadline, or none.
func (d *deadlines) set(s *stream, deadline time.Time) {
	if s.heapIndex >= 0 {
		if deadline.Equal(s.deadline) {
			return
		}
		heap.Remove(d, s.heapIndex)
	}
	if s.deadline = deadline; !deadline.IsZero() {
		heap.Push(d, s)
	}
}

// due returns a stream whose deadline has come, or nil.
func (d deadlines) due(now time.Time) *stream {
	if len(d) == 0 || d[0].deadline.After(now) {
		return nil
	}
	return d[0]
}
