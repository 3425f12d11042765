<?php

declare(strict_types=1);

namespace Flow\Installer;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use ReflectionExtension;

/**
 * The parts of the extension that a build may leave out. They are Cargo's features.
 *
 * @internal
 */
final class Features
{
    public const ALL = ['excel', 'object-stores', 'spark'];

    /**
     * @param string $choice `all`, `none`, or names with commas between them
     *
     * @return list<string>
     */
    public static function parse(string $choice): array
    {
        $names = match ($choice) {
            'all' => self::ALL,
            'none' => [],
            default => array_map(trim(...), explode(',', $choice)),
        };

        foreach (array_diff($names, self::ALL) as $unknown) {
            throw new InvalidArgumentException(
                "There is no feature \"{$unknown}\". Choose all, none, or some of: " . implode(', ', self::ALL) . '.',
            );
        }

        return array_values(array_intersect(self::ALL, $names));
    }

    /** @return list<string> those that the loaded extension names in `php --ri` */
    public static function builtIn(): array
    {
        ob_start();
        (new ReflectionExtension('flow_php'))->info();
        $row = [];
        preg_match('/^Features => (.*)$/m', (string) ob_get_clean(), $row);

        return array_values(array_intersect(self::ALL, explode(', ', $row[1] ?? '')));
    }

    /** @param list<string> $names */
    public static function describe(array $names): string
    {
        $absent = array_diff(self::ALL, $names);

        return (
            ($names === [] ? 'none' : implode(', ', $names))
            . ($absent === [] ? '' : ' (without ' . implode(', ', $absent) . ')')
        );
    }
}
