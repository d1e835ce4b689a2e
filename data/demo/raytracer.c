/* The program behind the demo profile: a ray tracer with a thread for each band of its picture.
 * Reflection makes trace() and shade() a cycle, the tree of boxes is built and searched by
 * recursion, and the bands differ in cost, as the top one is mostly sky. */
#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define WIDTH 96
#define HEIGHT 60
#define BANDS 3
#define SPHERES 600
#define MAX_BOUNCES 3
#define FAR 1e9

typedef struct {
  double x, y, z;
} Vector;

typedef struct {
  Vector origin;
  Vector direction;
} Ray;

typedef struct {
  Vector center;
  double radius;
  double shine;
} Sphere;

/* A leaf has a sphere, and any other box two boxes. */
typedef struct Box {
  Vector low, high;
  struct Box *left, *right;
  const Sphere *sphere;
} Box;

typedef struct {
  double distance;
  const Sphere *sphere; /* NULL for the floor */
} Hit;

static Sphere spheres[SPHERES];
static Box *scene;
static double picture[HEIGHT][WIDTH];

static double trace(Ray ray, int bounces);

static double
dot(Vector a, Vector b)
{
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

static Vector
add_scaled(Vector a, double factor, Vector b)
{
  return (Vector){ a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z };
}

static Vector
normalize(Vector v)
{
  return add_scaled((Vector){ 0, 0, 0 }, 1 / sqrt(dot(v, v)), v);
}

static double
next_random(unsigned *seed)
{
  return rand_r(seed) / (double) RAND_MAX;
}

static void
scatter_spheres(void)
{
  unsigned seed = 7;

  for (int i = 0; i < SPHERES; i++) {
    spheres[i].radius = 0.15 + 0.5 * pow(next_random(&seed), 4);
    spheres[i].center.x = 24 * next_random(&seed) - 12;
    spheres[i].center.y = spheres[i].radius;
    spheres[i].center.z = 4 + 24 * next_random(&seed);
    spheres[i].shine = next_random(&seed);
  }
}

static int
compare_across(const void *a, const void *b)
{
  return ((const Sphere *) a)->center.x < ((const Sphere *) b)->center.x ? -1 : 1;
}

static int
compare_along(const void *a, const void *b)
{
  return ((const Sphere *) a)->center.z < ((const Sphere *) b)->center.z ? -1 : 1;
}

static Box *
build_boxes(Sphere *first, int count, bool across)
{
  Box *box = calloc(1, sizeof *box);

  if (count == 1) {
    box->sphere = first;
    box->low = add_scaled(first->center, -first->radius, (Vector){ 1, 1, 1 });
    box->high = add_scaled(first->center, first->radius, (Vector){ 1, 1, 1 });
    return box;
  }
  qsort(first, count, sizeof *first, across ? compare_across : compare_along);
  box->left = build_boxes(first, count / 2, !across);
  box->right = build_boxes(first + count / 2, count - count / 2, !across);
  box->low.x = fmin(box->left->low.x, box->right->low.x);
  box->low.z = fmin(box->left->low.z, box->right->low.z);
  box->high.x = fmax(box->left->high.x, box->right->high.x);
  box->high.y = fmax(box->left->high.y, box->right->high.y);
  box->high.z = fmax(box->left->high.z, box->right->high.z);
  return box;
}

static void
build_scene(void)
{
  scatter_spheres();
  scene = build_boxes(spheres, SPHERES, true);
}

static bool
crosses_box(const Box *box, const Ray *ray, double limit)
{
  const double x0 = (box->low.x - ray->origin.x) / ray->direction.x;
  const double x1 = (box->high.x - ray->origin.x) / ray->direction.x;
  const double y0 = (box->low.y - ray->origin.y) / ray->direction.y;
  const double y1 = (box->high.y - ray->origin.y) / ray->direction.y;
  const double z0 = (box->low.z - ray->origin.z) / ray->direction.z;
  const double z1 = (box->high.z - ray->origin.z) / ray->direction.z;
  const double enter = fmax(fmax(fmin(x0, x1), fmin(y0, y1)), fmin(z0, z1));
  const double leave = fmin(fmin(fmax(x0, x1), fmax(y0, y1)), fmax(z0, z1));

  return enter <= leave && leave > 0 && enter < limit;
}

static void
hit_sphere(const Sphere *sphere, const Ray *ray, Hit *hit)
{
  const Vector offset = add_scaled(ray->origin, -1, sphere->center);
  const double along = dot(offset, ray->direction);
  const double square = along * along - dot(offset, offset) + sphere->radius * sphere->radius;
  const double distance = square > 0 ? -along - sqrt(square) : FAR;

  if (distance > 1e-6 && distance < hit->distance)
    *hit = (Hit){ distance, sphere };
}

static void
search_boxes(const Box *box, const Ray *ray, Hit *hit)
{
  if (!crosses_box(box, ray, hit->distance))
    return;
  if (box->sphere != NULL) {
    hit_sphere(box->sphere, ray, hit);
  } else {
    search_boxes(box->left, ray, hit);
    search_boxes(box->right, ray, hit);
  }
}

static Hit
find_nearest(Ray ray)
{
  Hit hit = { FAR, NULL };

  if (ray.direction.y < 0 && ray.origin.y > 1e-6)
    hit.distance = -ray.origin.y / ray.direction.y;
  search_boxes(scene, &ray, &hit);
  return hit;
}

static double
noise(double x, double y)
{
  return sin(1.7 * x + 2 * cos(1.3 * y)) * cos(2.3 * y + sin(0.9 * x));
}

static double
turbulence(double x, double y)
{
  double sum = 0;

  for (int scale = 1; scale <= 32; scale *= 2)
    sum += fabs(noise(x * scale, y * scale)) / scale;
  return sum;
}

static double
marble(Vector point)
{
  return 0.6 + 0.4 * sin(point.x + 4 * turbulence(point.x, point.z));
}

static double
sky(Vector direction)
{
  return 0.6 + 0.3 * exp(-turbulence(direction.x * 3, direction.y * 9));
}

static bool
is_in_shadow(Vector point, Vector to_sun)
{
  return find_nearest((Ray){ point, to_sun }).distance < FAR;
}

static double
light(Vector point, Vector normal)
{
  const Vector to_sun = normalize((Vector){ -1, 2, -0.5 });
  const double facing = dot(normal, to_sun);

  if (facing <= 0 || is_in_shadow(point, to_sun))
    return 0.15;
  return 0.15 + 0.7 * facing + 0.3 * pow(facing, 40);
}

static double
reflect(Ray ray, Vector point, Vector normal, int bounces)
{
  return trace((Ray){ point, add_scaled(ray.direction, -2 * dot(ray.direction, normal), normal) },
               bounces + 1);
}

static double
shade(Ray ray, Hit hit, int bounces)
{
  const Vector point = add_scaled(ray.origin, hit.distance, ray.direction);
  Vector normal = { 0, 1, 0 };

  if (hit.sphere == NULL)
    return marble(point) * light(point, normal);
  normal = normalize(add_scaled(point, -1, hit.sphere->center));
  if (bounces == MAX_BOUNCES)
    return light(point, normal);
  return (1 - hit.sphere->shine) * light(point, normal) +
         hit.sphere->shine * reflect(ray, point, normal, bounces);
}

static double
trace(Ray ray, int bounces)
{
  const Hit hit = find_nearest(ray);

  return hit.distance < FAR ? shade(ray, hit, bounces) : sky(ray.direction);
}

static Ray
aim_camera(int column, int row)
{
  const Vector direction = { (column + 0.5) / WIDTH - 0.5, (HEIGHT / 4.0 - row - 0.5) / WIDTH,
                             0.8 };

  return (Ray){ { 0, 2.5, 0 }, normalize(direction) };
}

static void *
render_band(void *band)
{
  const int first = *(const int *) band * HEIGHT / BANDS;

  for (int row = first; row < first + HEIGHT / BANDS; row++)
    for (int column = 0; column < WIDTH; column++)
      picture[row][column] = trace(aim_camera(column, row), 0);
  return NULL;
}

static void
render(void)
{
  pthread_t threads[BANDS];
  int bands[BANDS];

  for (int i = 0; i < BANDS; i++) {
    bands[i] = i;
    pthread_create(&threads[i], NULL, render_band, &bands[i]);
  }
  for (int i = 0; i < BANDS; i++)
    pthread_join(threads[i], NULL);
}

static int
correct_gamma(double brightness)
{
  return (int) (255 * pow(fmin(brightness, 1), 1 / 2.2));
}

static void
write_picture(void)
{
  printf("P2 %d %d 255\n", WIDTH, HEIGHT);
  for (int row = 0; row < HEIGHT; row++)
    for (int column = 0; column < WIDTH; column++)
      printf("%d\n", correct_gamma(picture[row][column]));
}

int
main(void)
{
  build_scene();
  render();
  write_picture();
  return 0;
}
