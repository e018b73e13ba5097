package engine

import (
	"container/heap"
	"time"
)

// deadlines is a heap of families, with the earliest deadline on top.
type deadlines []*family

func (d deadlines) Len() int { return len(d) }

func (d deadlines) Less(i, j int) bool {
	if order := d[i].deadline.Compare(d[j].deadline); order != 0 {
		return order < 0
	}
	return d[i].id < d[j].id // so that a seeded run repeats exactly
}

func (d deadlines) Swap(i, j int) {
	d[i], d[j] = d[j], d[i]
	d[i].heapIndex = i
	d[j].heapIndex = j
}

func (d *deadlines) Push(x any) {
	f := x.(*family)
	f.heapIndex = len(*d)
	*d = append(*d, f)
}

func (d *deadlines) Pop() any {
	last := len(*d) - 1
	f := (*d)[last]
	f.heapIndex = -1
	(*d)[last] = nil
	*d = (*d)[:last]
	return f
}

// set gives a family a deadline, or none.
func (d *deadlines) set(f *family, deadline time.Time) {
	if f.heapIndex >= 0 {
		if deadline.Equal(f.deadline) {
			return
		}
		heap.Remove(d, f.heapIndex)
	}
	f.deadline = deadline
	if !deadline.IsZero() {
		heap.Push(d, f)
	}
}

// due returns a family whose deadline has come, or nil.
func (d deadlines) due(now time.Time) *family {
	if len(d) == 0 || d[0].deadline.After(now) {
		return nil
	}
	return d[0]
}
