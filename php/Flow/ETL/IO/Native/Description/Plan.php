<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native\Description;

use Flow\ETL\Foundation\Resources;
use Flow\ETL\Values\Column\Extension;
use Flow\ETL\Values\Column\NativeType;
use Flow\Native\Shape;

/**
 * The JSON of a native run. Each entry is encoded as soon as it is made, since nested arrays take many times the memory.
 *
 * @internal
 */
final class Plan
{
    /** In place of a format's options that come with a handle. */
    public const IN_HANDLE = ['handle' => null];

    /** @param list<string> $steps */
    public static function of(Resources $resources, string $spillDirectory, string $source, array $steps): string
    {
        return sprintf(
            '{"version":%d,"settings":%s,"source":%s,"steps":[%s]}',
            Extension::PLAN_VERSION,
            self::json(self::settings($resources, $spillDirectory)),
            $source,
            implode(',', $steps),
        );
    }

    /** @param !Shape::FormatOptions $options */
    public static function format(array $options): string
    {
        return self::json($options);
    }

    /** @param !Shape::Source $source */
    public static function source(array $source): string
    {
        return self::json($source);
    }

    /** @param !Shape::Step $step */
    public static function step(array $step): string
    {
        return self::json($step);
    }

    /** @return !Shape::Settings */
    private static function settings(Resources $resources, string $spillDirectory): array
    {
        return [
            'threads' => $resources->threads,
            'memory_bytes' => $resources->memoryBytes,
            'morsel_rows' => $resources->morselRows,
            'spill_directory' => base64_encode($spillDirectory),
        ];
    }

    /** @param array<string, mixed> $entry */
    private static function json(array $entry): string
    {
        return json_encode($entry, JSON_THROW_ON_ERROR | JSON_INVALID_UTF8_SUBSTITUTE, NativeType::JSON_DEPTH);
    }
}
