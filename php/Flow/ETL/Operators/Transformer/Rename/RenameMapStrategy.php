<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer\Rename;

use Flow\ETL\Values\Schema\AbsentColumns;

/** Names that the frame does not have are ignored, unless one looks mistyped and has no `?` in front. */
final class RenameMapStrategy implements RenameColumnStrategy
{
    /** @param array<array-key, string> $renames new name by old name */
    public function __construct(
        private readonly array $renames,
    ) {}

    public function rename(string $name): string
    {
        return $this->renames[$name] ?? $this->renames["?{$name}"] ?? $name;
    }

    /**
     * A column that has its new name already is no sign of a mistake.
     *
     * @internal
     * @param list<string> $columns
     */
    public function check(array $columns): void
    {
        $old = array_map(strval(...), array_keys($this->renames));

        AbsentColumns::inVerb('rename_map', $old, array_values(array_diff($columns, array_diff($this->renames, $old))));
    }
}
