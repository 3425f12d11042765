<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Listing;

use Flow\Filesystem\Objects\ObjectStore;
use Flow\Filesystem\Objects\Request;
use Flow\Filesystem\Path\PartitionPath;

/**
 * Looks at the starts of many objects in one round. Trino and Athena write files with no extension.
 *
 * @internal
 */
final class Signatures
{
    /**
     * @param list<string> $directories
     * @param array<string, bool> $known
     *
     * @return array<string, bool> for their other objects with no extension, whether they start so
     */
    public static function check(ObjectStore $store, array $directories, string $signature, array $known): array
    {
        $requests = [];

        foreach ($directories as $directory) {
            foreach ($store->fileNames($directory) as $name) {
                $path = "{$directory}/{$name}";

                if (!str_contains($name, '.') && !PartitionPath::isHidden($name) && !isset($known[$path])) {
                    $object = $store->address($path);
                    $requests[$path] = $store->client->start('read', $object['key'], ['read' => [
                        $object,
                        0,
                        min($object['size'], strlen($signature)),
                    ]]);
                }
            }
        }

        return array_map(static fn(Request $request): bool => $request->bytes() === $signature, $requests);
    }
}
