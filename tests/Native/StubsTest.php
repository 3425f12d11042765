<?php

declare(strict_types=1);

namespace Flow\Tests\Native;

use ReflectionClass;
use ReflectionExtension;
use Throwable;

final class StubsTest extends NativeTestCase
{
    public function test_stubs_declare_what_the_extension_has(): void
    {
        // In a namespace of their own, they can be loaded beside the real classes.
        $before = get_declared_classes();

        foreach (glob(dirname(__DIR__, 2) . '/stubs/Flow/Native/*.php') as $stub) {
            require
                $this->file(
                    basename($stub),
                    str_replace('namespace Flow', 'namespace Stub\Flow', file_get_contents($stub)),
                );
        }

        $extension = new ReflectionExtension('flow_php');

        self::assertSame(
            self::signatures(array_diff(get_declared_classes(), $before)),
            self::signatures($extension->getClassNames()),
        );
        self::assertSame([], $extension->getFunctions());
    }

    public function test_native_classes_cannot_be_made_empty(): void
    {
        foreach ((new ReflectionExtension('flow_php'))->getClassNames() as $class) {
            self::assertFails(Throwable::class, [], static fn() => new $class());
        }
    }

    private static function signatures(array $classes): array
    {
        $lines = [];

        foreach ($classes as $class) {
            $lines[] = $class;

            foreach ((new ReflectionClass($class))->getMethods() as $method) {
                $parameters = array_map(
                    static fn($one): string => (
                        "{$one->getType()} \${$one->name}" . ($one->isOptional() ? ' = default' : '')
                    ),
                    $method->getParameters(),
                );

                if (!$method->isConstructor()) {
                    $lines[] =
                        $class
                        . ($method->isStatic() ? '::' : '->')
                        . "{$method->name}("
                        . implode(', ', $parameters)
                        . "): {$method->getReturnType()}";
                }
            }
        }

        $lines = str_replace('Stub\\', '', $lines);
        sort($lines);

        return $lines;
    }
}
