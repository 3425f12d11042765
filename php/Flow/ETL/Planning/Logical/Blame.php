<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical;

use Exception;
use ReflectionProperty;

/**
 * Has an exception point at the verb at fault, in place of the library's code that found the fault.
 *
 * @internal
 */
final class Blame
{
    /** The verb's call becomes its file and line, and the top of its trace. One that points at the user's code stays as it is. */
    public static function on(object $node, Exception $failure): Exception
    {
        $site = CallSites::of($node);

        if (
            isset($site['file'], $site['line'])
            && str_starts_with($failure->getFile(), dirname(__DIR__, 3) . DIRECTORY_SEPARATOR)
        ) {
            $changes = ['file' => $site['file'], 'line' => $site['line'], 'trace' => [$site, ...$failure->getTrace()]];

            /** @var mixed $value */
            foreach ($changes as $property => $value) {
                (new ReflectionProperty(Exception::class, $property))->setValue($failure, $value);
            }
        }

        return $failure;
    }
}
