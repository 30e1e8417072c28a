// A function gets its own copy of a struct, so the caller keeps its value.
typedef struct { uint words[3]; } Record;

__attribute__((noinline)) Record advanced(Record record, uint i) {
  record.words[i] += 10;
  return record;
}

kernel void struct_argument(global uint* out, uint i) {
  Record before = {{1, 2, 3}};
  const Record after = advanced(before, i);
  out[0] = before.words[i];
  out[1] = after.words[i];
}
