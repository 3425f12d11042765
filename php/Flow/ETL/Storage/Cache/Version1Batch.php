<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\Cache;

use Flow\ETL\Storage\Encoding\Fault;
use Flow\ETL\Values\Arrow\Nodes;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;

/**
 * Reads a batch of a cache file of version 1, which nothing writes any more.
 *
 * After the row count (i64), a column is "1" for each value and "0" for each null, and then its values without the
 * nulls. Text, lists and maps have all their lengths first.
 *
 * @internal
 */
final class Version1Batch
{
    private int $position = 0;

    public function __construct(
        private readonly string $bytes,
    ) {}

    public function rows(Schema $schema, Backend $backend): Rows
    {
        $count = $this->integers(1)[0];
        $columns = [];

        foreach ($schema->all() as $column) {
            $columns[] = $backend->column($column->type(), $this->column($column->type(), $count));
        }

        return Rows::of($schema, $columns, $count);
    }

    /** @return list<mixed> */
    private function column(Type $type, int $count): array
    {
        $present = array_keys(str_split($this->take($count)), '1', true);

        return array_values(array_replace(
            array_fill(0, max($count, 0), null),
            array_combine($present, $this->values($type, count($present))),
        ));
    }

    /** @return array<int, mixed> */
    private function values(Type $type, int $count): array
    {
        $kind = ColumnKind::of($type);
        $children = Nodes::children($type);

        return match ($kind) {
            ColumnKind::Integer, ColumnKind::Date, ColumnKind::DateTime, ColumnKind::Time => $this->integers($count),
            ColumnKind::Float => array_values((array) unpack('e*', $this->take(8 * $count))),
            ColumnKind::Boolean => array_map(boolval(...), str_split($this->take($count))),
            ColumnKind::Structure => Nodes::zip($this->columns($children, $count), $count),
            ColumnKind::List => $this->containers($children, $count),
            ColumnKind::Map => $this->containers(Nodes::children($children[0]), $count),
            default => array_map($this->take(...), $this->integers($count)),
        };
    }

    /**
     * @param list<Type> $members the element of a list, or the key and the value of a map
     * @return list<array<array-key, mixed>>
     */
    private function containers(array $members, int $count): array
    {
        $ends = [];
        $end = 0;

        foreach ($this->integers($count) as $length) {
            $end += $length;
            $ends[] = $end;
        }

        return Nodes::split($ends, ...array_reverse($this->columns($members, $end)));
    }

    /**
     * @param list<Type> $types
     * @return list<list<mixed>>
     */
    private function columns(array $types, int $count): array
    {
        return array_map(fn(Type $type): array => $this->column($type, $count), $types);
    }

    /** @return list<int> */
    private function integers(int $count): array
    {
        /** @var list<int> */
        return array_values((array) unpack('P*', $this->take(8 * $count)));
    }

    private function take(int $length): string
    {
        if ($length < 0 || $length > (strlen($this->bytes) - $this->position)) {
            throw new Fault('a length points outside its batch');
        }

        $this->position += $length;

        return substr($this->bytes, $this->position - $length, $length);
    }
}
