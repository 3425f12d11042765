<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Schema\Validator;

use Flow\ETL\Values\Schema\Definition;

/** The columns that a validator objects to. With none, the schema is valid. */
final class ValidationContext
{
    /**
     * @param array<Definition> $missingDefinitions
     * @param array<MismatchedDefinition> $mismatchedDefinitions
     * @param array<Definition> $unexpectedDefinitions
     */
    public function __construct(
        private readonly array $missingDefinitions = [],
        private readonly array $mismatchedDefinitions = [],
        private readonly array $unexpectedDefinitions = [],
    ) {}

    public function isValid(): bool
    {
        return $this->toString() === '';
    }

    /** @return list<Definition> */
    public function missingDefinitions(): array
    {
        return array_values($this->missingDefinitions);
    }

    /** @return list<MismatchedDefinition> */
    public function mismatchedDefinitions(): array
    {
        return array_values($this->mismatchedDefinitions);
    }

    /** @return list<Definition> */
    public function unexpectedDefinitions(): array
    {
        return array_values($this->unexpectedDefinitions);
    }

    /** A line for each column. */
    public function toString(): string
    {
        $lines = [];

        foreach ($this->missingDefinitions as $column) {
            $lines[] = "- missing {$column->toString()}";
        }

        foreach ($this->unexpectedDefinitions as $column) {
            $lines[] = "- extra {$column->toString()}";
        }

        foreach ($this->mismatchedDefinitions as $pair) {
            $lines[] = "- expected {$pair->expected()->toString()}, but got {$pair->given()->toString()}";
        }

        return implode("\n", $lines);
    }
}
