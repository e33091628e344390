// Package experiment runs cross-validations and the paper's exhibits.
//
// [CrossValidate] scores a model on a [Subject], and [Compare] pairs two such scores. [Table1], [Figure2] and
// the other exhibits each list their runs in one function, and draw their records in another.
//
// Costly work is a [Run], and its [Record] is kept in the cache under a key made of everything that
// decides its numbers. The records of the exhibits at level standard are built in. So nothing is
// computed twice, and an interrupted experiment goes on from its last finished run.
package experiment
