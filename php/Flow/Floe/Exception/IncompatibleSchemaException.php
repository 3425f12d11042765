<?php

declare(strict_types=1);

namespace Flow\Floe\Exception;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Values\Schema\Definition;

/** Rows do not go with the schema of the Floe file that they are meant for. */
final class IncompatibleSchemaException extends RuntimeException
{
    /** @internal */
    public static function extra(string $uri, string $column): self
    {
        return self::of($uri, "its schema has no column \"{$column}\". Drop the column, or add it with withSchema()");
    }

    /** @internal */
    public static function missing(string $uri, string $column): self
    {
        return self::of($uri, "the rows lack the column \"{$column}\". Add it, or make it nullable in withSchema()");
    }

    /** @internal */
    public static function nullAt(string $uri, string $column, int $row): self
    {
        return self::of(
            $uri,
            "column \"{$column}\", row {$row}, is null. Fill it, or make it nullable in withSchema()",
        );
    }

    /** @internal */
    public static function otherType(string $uri, Definition $expected, Definition $found): self
    {
        return self::of($uri, sprintf(
            'column "%s" is %s, where %s is expected. Floe never casts, so cast it first',
            $expected->name(),
            $found->type()->toString(),
            $expected->type()->toString(),
        ));
    }

    private static function of(string $uri, string $problem): self
    {
        return new self("Cannot write \"{$uri}\": {$problem}.");
    }
}
