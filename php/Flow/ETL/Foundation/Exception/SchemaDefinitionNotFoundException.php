<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

use Flow\ETL\Foundation\Hidden;
use Flow\ETL\Foundation\NearNames;

final class SchemaDefinitionNotFoundException extends InvalidArgumentException
{
    private const MOST_LISTED = 20;

    /**
     * @internal
     * @param list<string> $available
     */
    public static function named(string $name, array $available): self
    {
        return new self(sprintf(
            'Schema definition for column "%s" not found. %s',
            $name,
            self::hint($name, Hidden::without($available)),
        ));
    }

    /**
     * @internal
     * @param list<string> $fields those that the value at the path has
     */
    public static function field(string $path, string $field, array $fields): self
    {
        return new self(
            "Schema definition for column \"{$path}.{$field}\" not found. " . self::hint($field, $fields, "{$path}."),
        );
    }

    /**
     * @param list<string> $available
     * @param string $prefix of every name, which would make them all look alike
     */
    private static function hint(string $name, array $available, string $prefix = ''): string
    {
        if ($available === []) {
            return 'There are no columns.';
        }

        $similar = NearNames::similar($name, $available);
        $unlisted = count($available) - self::MOST_LISTED;

        return sprintf(
            '%sAvailable columns: %s%s.',
            $similar === []
                ? ''
                : sprintf('Did you mean "%s%s"? ', $prefix, implode("\" or \"{$prefix}", array_slice($similar, 0, 3))),
            $prefix . implode(", {$prefix}", array_slice($available, 0, self::MOST_LISTED)),
            $unlisted > 0 ? " and {$unlisted} more" : '',
        );
    }
}
