<?php

declare(strict_types=1);

namespace Flow\ETL\Storage;

use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\Types\Value\Floats;

/**
 * A batch as bytes that only this process reads back, so without its schema.
 *
 * @internal
 */
final class SerializedRows
{
    public static function encode(Rows $rows): string
    {
        return Floats::unrounded(static fn(): string => serialize([
            $rows->count(),
            array_map(static fn(Column $column): array => $column->physicals(), $rows->columnList()),
        ]));
    }

    public static function decode(string $bytes, Schema $schema, Backend $backend): Rows
    {
        /** @var array{int, list<list<mixed>>} $batch */
        $batch = unserialize($bytes, ['allowed_classes' => false]);
        $columns = [];

        foreach ($schema->all() as $position => $definition) {
            // unserialize() makes hash tables, which take far more memory than lists. Spreading makes a list.
            $columns[] = $backend->column($definition->type(), [...$batch[1][$position]]);
        }

        return Rows::of($schema, $columns, $batch[0]);
    }
}
