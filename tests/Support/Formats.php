<?php

declare(strict_types=1);

namespace Flow\Tests\Support;

/** The formats that the `formats.php` files in the folders of tests name. */
final class Formats
{
    /** @return array<string, Format> by extension: those of tables, which every listing and writing test runs on */
    public static function all(): array
    {
        return array_filter(self::ofAnyKind(), static fn(Format $format): bool => $format->isTable);
    }

    /** @return array<string, Format> by extension */
    public static function ofAnyKind(): array
    {
        $lists = array_map(static fn(string $file): array => require $file, glob(dirname(__DIR__) . '/*/formats.php'));

        return array_column(array_merge(...$lists), null, 'extension');
    }

    /** Each case once for each format, which comes first among its arguments. */
    public static function times(array $cases): iterable
    {
        foreach (self::all() as $extension => $format) {
            foreach ($cases as $name => $arguments) {
                yield trim("{$extension} {$name}") => [$format, ...$arguments];
            }
        }
    }
}
