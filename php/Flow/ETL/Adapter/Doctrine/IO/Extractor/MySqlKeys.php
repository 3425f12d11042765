<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Extractor;

use Doctrine\DBAL\Exception\DriverException;
use Flow\ETL\IO\Database\Read\MySqlColumns;
use Flow\ETL\IO\Database\Sql\MySqlSession;
use Flow\ETL\IO\Database\Sql\Query;
use Flow\ETL\IO\Database\Subquery;

/**
 * Some of MySQL's types do not compare with their own text as they sort. Such a key is compared as a number.
 *
 * @internal
 */
final class MySqlKeys
{
    private const SAMPLED_ROWS = 1000;

    private const NO_ARITHMETIC = 4078;

    /**
     * @param list<string> $keys names of the query's columns that need no quotes
     *
     * @return array<string, array{string, ?string}> for each such key: the SQL that makes a number of `%s`, and any that turns one back
     */
    public static function numbers(Query $query, array $keys): array
    {
        $columns = MySqlColumns::reported($query);
        $numbers = [];

        foreach ($keys as $key) {
            $number = match (
                $columns[$key][0]
                ?? null
            ) {
                // It is sent with six digits.
                'FLOAT' => ['(%s) + 0e0', null],
                // The clocks show an hour twice when they go back.
                'TIMESTAMP' => MySqlSession::isInUtc($query->connection)
                    ? null
                    : ['UNIX_TIMESTAMP(%s)', 'FROM_UNIXTIME(%s)'],
                'STRING' => self::isEnum($query, $key) ? ['(%s) + 0', null] : null,
                default => null,
            };

            if ($number !== null) {
                $numbers[$key] = $number;
            }
        }

        return $numbers;
    }

    /** ENUM and SET sort by position, which is also their value as a number. PDO reports them as CHAR. */
    private static function isEnum(Query $query, string $key): bool
    {
        $sample = $query
            ->with("SELECT {$key} + 0 AS itself, CONCAT({$key}) + 0 AS label FROM " . Subquery::of($query->sql))
            ->limited(self::SAMPLED_ROWS);

        try {
            $records = $sample->records();
        } catch (DriverException $failure) {
            // MariaDB's UUID and INET6 are reported as CHAR too.
            return $failure->getCode() === self::NO_ARITHMETIC ? false : throw $failure;
        }

        foreach ($records as $record) {
            if (is_int($record['itself']) || $record['itself'] !== $record['label']) {
                return true;
            }
        }

        return false;
    }
}
