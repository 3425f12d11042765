<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

final class SchemaDefinitionNotUniqueException extends InvalidArgumentException
{
    public static function onBothSides(string $name): self
    {
        return new self(sprintf(
            'Both sides of a join have a column "%s". Give the join a prefix, or rename or drop one.',
            $name,
        ));
    }

    public static function renamedAlike(string $first, string $second, string $name): self
    {
        return new self(
            "renameEach() would name both \"{$first}\" and \"{$second}\" \"{$name}\". Rename or drop one first.",
        );
    }

    public static function named(string $name): self
    {
        return new self(sprintf('Column names must be unique, but "%s" appears twice. Rename or drop one.', $name));
    }
}
