<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Table;

use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\AbsentColumns;

/** @internal Makes sure that matching a file's columns by name loses none and invents none. */
final class HeaderMatch
{
    private const SHOWN_NAMES = 20;

    /**
     * A file without a header takes the declared names in order, unless they are e00, e01 and so on.
     *
     * @param list<string> $header
     * @return null|list<string> null if it keeps its own
     */
    public static function byPosition(array $header, Schema $declared): ?array
    {
        return $header === [] || $declared->count() === 0 || array_intersect($declared->names(), $header) !== []
            ? null
            : $declared->names();
    }

    /** Nullable columns may be absent, but not all columns: that points to a wrong header or separator. */
    public static function checkDeclared(TableFile $file, Schema $body, string $option): void
    {
        $missing = array_diff($body->names(), $file->header);
        $undeclared = $missing === [] ? [] : array_diff($file->header, $body->names());
        $byLowerCase = array_combine(array_map(mb_strtolower(...), $undeclared), $undeclared);

        foreach ($missing as $name) {
            $written = $byLowerCase[mb_strtolower($name)] ?? null;

            if ($written !== null) {
                throw self::mismatch(
                    $file,
                    "has \"{$written}\" where \"{$name}\" is declared",
                    'Letter case counts, so declare the name as the file writes it.',
                );
            }

            if (count($missing) === $body->count()) {
                throw self::mismatch(
                    $file,
                    "lacks \"{$name}\" and every other declared column",
                    "Check the schema, withHeader(), {$option} and withSkipRows().",
                );
            }

            if (!$body->get($name)->isNullable()) {
                throw self::mismatch(
                    $file,
                    "lacks the declared column \"{$name}\"",
                    'Correct the name, or make the column nullable.',
                );
            }
        }

        if ($missing !== []) {
            AbsentColumns::inSource($body, $file->header, "\"{$file->path}\"");
        }
    }

    private static function mismatch(TableFile $file, string $problem, string $waysOut): SchemaMismatchException
    {
        return new SchemaMismatchException(sprintf(
            'Cannot read "%s": it %s. Its columns are: %s%s. %s',
            $file->path,
            $problem,
            implode(', ', array_slice($file->header, 0, self::SHOWN_NAMES)),
            count($file->header) > self::SHOWN_NAMES ? ' and more' : '',
            $waysOut,
        ));
    }
}
