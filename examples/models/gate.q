// The lock holds one boat at a time.
A[] forall (i : boat_t) forall (j : boat_t) \
    Boat(i).inside && Boat(j).inside imply i == j

// A boat waits for at most two others.
A[] Boat(0).waiting imply Boat(0).x <= 16

A[] not deadlock

/* It can wait that long, so this query has a trace. */
E<> Boat(0).waiting && Boat(0).x == 16
