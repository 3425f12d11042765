<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Schema;

use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Foundation\Hidden;
use Flow\ETL\Foundation\NearNames;
use Flow\ETL\Values\Schema;

/**
 * Where a column may be absent, refuses a name that is a slip of the pen for one that is there.
 *
 * @internal
 */
final class AbsentColumns
{
    /**
     * For a verb that passes over unknown names. With `?` in front, one is never taken for a mistake.
     *
     * @param list<string> $names
     * @param list<string> $available
     */
    public static function inVerb(string $verb, array $names, array $available): void
    {
        $others = array_values(array_diff(Hidden::without($available), $names, array_map(self::unmarked(...), $names)));

        foreach (array_diff($names, $available) as $name) {
            $meant = str_starts_with($name, '?') ? null : NearNames::meant($name, $others);

            if ($meant !== null) {
                throw new SchemaDefinitionNotFoundException(
                    "{$verb}() finds no column \"{$name}\". Did you mean \"{$meant}\"? Write \"?{$name}\" if it may be missing.",
                );
            }
        }
    }

    /**
     * For the nullable columns of a declared schema.
     *
     * @param array<array-key, int|string> $found the names in the source
     * @param string $source as an error names it
     */
    public static function inSource(Schema $declared, array $found, string $source): void
    {
        $missing = array_diff($declared->names(), $found);
        $others = $missing === [] ? [] : array_map(strval(...), array_values(array_diff($found, $declared->names())));

        foreach ($missing as $name) {
            $meant = NearNames::meant($name, $others);

            if ($meant !== null) {
                throw new SchemaMismatchException(
                    "Cannot read {$source}: it lacks the declared column \"{$name}\". Did you mean \"{$meant}\"? If they are two columns, declare both.",
                );
            }
        }
    }

    public static function unmarked(string $name): string
    {
        return str_starts_with($name, '?') ? substr($name, 1) : $name;
    }
}
