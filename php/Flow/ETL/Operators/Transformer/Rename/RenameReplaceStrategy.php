<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer\Rename;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;

/** Works as `str_replace()` does. */
final class RenameReplaceStrategy implements RenameColumnStrategy
{
    /**
     * @param string|list<string> $search
     * @param string|list<string> $replace
     */
    public function __construct(
        private readonly string|array $search,
        private readonly string|array $replace,
    ) {
        if (is_string($search) && is_array($replace)) {
            throw new InvalidArgumentException('rename_replace() needs one replacement for one text to search for.');
        }
    }

    public function rename(string $name): string
    {
        return str_replace($this->search, $this->replace, $name);
    }
}
