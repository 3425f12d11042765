<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

/** What a schema, a verb or a join throws for two columns of one name. */
final class SchemaDefinitionNotUniqueException extends DuplicatedColumnsException
{
    /** @internal */
    public static function onBothSides(string $name): self
    {
        return new self(sprintf(
            'Both sides of a join have a column "%s". Give the join a suffix for such columns or a prefix for all, or rename or drop one.',
            $name,
        ));
    }

    /** @internal */
    public static function renamedAlike(string $first, string $second, string $name): self
    {
        return new self(
            "renameEach() would name both \"{$first}\" and \"{$second}\" \"{$name}\". Rename or drop one first.",
        );
    }

    /** @internal */
    public static function named(string $name): self
    {
        return new self(sprintf(
            'Column names must be unique, but "%s" appears twice. Rename or drop one. An expression or an aggregate takes another name from as().',
            $name,
        ));
    }
}
