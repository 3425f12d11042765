<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Column;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\Native\Engine;

/**
 * Whether the flow_php extension is there, and is the one that this library was written for.
 *
 * @internal
 */
final class Extension
{
    public const PLAN_VERSION = 3;

    private static ?bool $isUsable = null;

    public static function isLoaded(): bool
    {
        return extension_loaded('flow_php');
    }

    /** Why the extension cannot be used, or null if it can. */
    public static function problem(): ?string
    {
        if (!self::isLoaded()) {
            return 'the flow_php extension is not loaded. Run vendor/bin/flow-native install, or its doctor command';
        }

        if (!class_exists(Engine::class, false)) {
            return 'the loaded flow_php extension is not that of Flow Native. Load the one built from this package';
        }

        return Engine::planVersion() === self::PLAN_VERSION
            ? null
            : sprintf(
                'the flow_php extension (plan version %d) does not match the library (%d). Build it again from this package',
                Engine::planVersion(),
                self::PLAN_VERSION,
            );
    }

    /** Has `==` and `(array)` go by what the object's __serialize() gives, where it may hold native columns. */
    public static function compareByValue(object $object): void
    {
        self::$isUsable ??= self::problem() === null;

        if (self::$isUsable) {
            Engine::compareByValue($object);
        }
    }

    /** @param string $user what needs it, as the subject of a sentence */
    public static function require(string $user): void
    {
        $problem = self::problem();

        if ($problem !== null) {
            throw new RuntimeException("{$user} needs the native engine, but {$problem}.");
        }
    }
}
