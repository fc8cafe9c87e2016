# Makes one module of many, by dropping imports and exports: no two may declare the same name.
/^import .*;$/d
/^import /,/;$/d
s/^export //
