<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer\Rename;

/** Names that the frame does not have are ignored. */
final class RenameMapStrategy implements RenameColumnStrategy
{
    /** @param array<array-key, string> $renames new name by old name */
    public function __construct(
        private readonly array $renames,
    ) {}

    public function rename(string $name): string
    {
        return $this->renames[$name] ?? $name;
    }
}
