/* The few OpenSHMEM declarations that these tests use, so that they need no library. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct team *shmem_team_t;
typedef struct context *shmem_ctx_t;
extern shmem_team_t SHMEM_TEAM_WORLD;
extern shmem_ctx_t SHMEM_CTX_DEFAULT;
#define SHMEM_TEAM_INVALID ((shmem_team_t)0)
#define SHMEM_CTX_INVALID ((shmem_ctx_t)0)
enum { SHMEM_CMP_EQ = 1, SHMEM_CMP_NE, SHMEM_SIGNAL_SET, SHMEM_SIGNAL_ADD };

void shmem_init(void);
void shmem_finalize(void);
int shmem_my_pe(void);
int shmem_n_pes(void);
void *shmem_malloc(size_t);
void shmem_free(void *);

void shmem_int_p(int *, int, int);
int shmem_int_g(const int *, int);
void shmem_int_put(int *, const int *, size_t, int);
void shmem_int_iput(int *, const int *, ptrdiff_t, ptrdiff_t, size_t, int);
void shmem_int_get_nbi(int *, const int *, size_t, int);
void shmem_int_put_signal(int *, const int *, size_t, uint64_t *, uint64_t, int, int);
void shmem_int_atomic_set(int *, int, int);
void shmem_int_atomic_add(int *, int, int);

void shmem_fence(void);
void shmem_quiet(void);
void shmem_barrier_all(void);
void shmem_sync_all(void);
void shmem_set_lock(long *);
void shmem_clear_lock(long *);
void shmem_int_wait_until(int *, int, int);
uint64_t shmem_signal_wait_until(uint64_t *, int, uint64_t);

int shmem_ctx_create(long, shmem_ctx_t *);
void shmem_ctx_destroy(shmem_ctx_t);
void shmem_ctx_quiet(shmem_ctx_t);
void shmem_ctx_int_put_nbi(shmem_ctx_t, int *, const int *, size_t, int);

int shmem_team_split_strided(shmem_team_t, int, int, int, const void *, long, shmem_team_t *);
int shmem_team_my_pe(shmem_team_t);
void shmem_team_destroy(shmem_team_t);
int shmem_int_sum_reduce(shmem_team_t, int *, const int *, size_t);

#ifdef __cplusplus
}
#endif
