<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Commit;

use Flow\Filesystem\Store\NewDirectories;

/**
 * The staging areas of this process. After a fatal error, such as a time limit, PHP runs no destructor, so they are
 * removed from here.
 *
 * @internal
 */
final class OpenAreas
{
    private const FATAL = E_ERROR | E_PARSE | E_CORE_ERROR | E_COMPILE_ERROR | E_USER_ERROR;

    /** @var array<string, array{StagingArea, ?NewDirectories, int|false}> by directory, with the owning process */
    private static array $areas = [];

    private static bool $isRegistered = false;

    /** Has each write that stages below one of these directories try to remove it too. */
    public static function share(NewDirectories $directories): void
    {
        foreach (self::$areas as [$area, $others]) {
            if ($others !== null && $others !== $directories) {
                $directories->shareParents($area->directory, $others);
            }
        }
    }

    public static function unwatch(?StagingArea $area): void
    {
        unset(self::$areas[$area->directory ?? '']);
    }

    public static function watch(StagingArea $area, ?NewDirectories $directories): StagingArea
    {
        if (!self::$isRegistered) {
            self::$isRegistered = true;
            register_shutdown_function(self::shutDown(...));
        }

        self::$areas[$area->directory] = [$area, $directories, getmypid()];

        return $area;
    }

    private static function removeAll(): void
    {
        $own = array_filter(self::$areas, static fn(array $watched): bool => $watched[2] === getmypid());

        foreach ($own as [$area]) {
            $area->remove();
        }

        foreach (array_reverse($own) as [, $directories]) {
            $directories?->removeEmpty();
        }
    }

    private static function shutDown(): void
    {
        // This goes after the script's own shutdown functions, which may yet finish a write.
        if (((error_get_last()['type'] ?? 0) & self::FATAL) !== 0) {
            register_shutdown_function(self::removeAll(...));
        }
    }
}
